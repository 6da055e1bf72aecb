// `npm run format`: rewrites the TypeScript and the Java as the formatters want them.
import { maven } from './lib/android.ts';
import { run } from './lib/run.ts';

run('prettier', '--write', '--log-level=warn', '.');
maven('--quiet', '-pl', 'core', 'fmt:format');
