// `npm run bench -- [PART...]`. The parts are in docs/performance.md.
import { runOnProduct } from './lib/product.ts';

runOnProduct('e2e/bench/main.ts');
