// `npm run build`: the production web build, in `www`.
import { buildWeb } from './lib/web-build.ts';

buildWeb();
