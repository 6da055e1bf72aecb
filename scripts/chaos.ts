// `npm run chaos -- --seed N --tasks N`: the fault campaign. See docs/reliability.md.
import { runOnProduct } from './lib/product.ts';

runOnProduct('e2e/chaos/main.ts');
