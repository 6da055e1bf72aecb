// `npm run screenshots`: every screen and state into test-results/screens, and the README's picture.
import { debianInstall } from './lib/install.ts';
import { runOnProduct } from './lib/product.ts';
import { attempt, fail, has } from './lib/run.ts';

const lacksChinese = has('fc-list') && !attempt('fc-list', '--quiet', ':lang=zh-cn');
if (lacksChinese && !debianInstall('fonts-noto-cjk')) fail('Install a Chinese font.');
runOnProduct('e2e/screens/main.ts');
