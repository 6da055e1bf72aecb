// `npm run bench -- [rendering | app | gateway | scaling | host]`. See docs/performance.md.
import { runOnProduct } from './lib/product.ts';

runOnProduct('e2e/bench/main.ts');
