// `npm run screenshots`: every screen and state into test-results/screens, and the README's picture.
import { runOnProduct } from './lib/product.ts';

runOnProduct('e2e/screens/main.ts');
