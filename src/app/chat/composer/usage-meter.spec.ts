import type { Usage } from '../../../protocol/agent-options';
import { showComponent } from '../../../testing/show-component';
import { UsageMeter } from './usage-meter';

describe('the usage meter', () => {
  const wordsFor = async (usage: Usage) => (await showComponent(UsageMeter, { usage })).textContent;

  it('shows the share of the context, or the tokens if its size is unknown', async () => {
    expect(await wordsFor({ used: 50_000, size: 200_000 })).toMatch(/25%.*50K of 200K tokens/);
    expect(await wordsFor({ used: 50_000, size: 0 })).toMatch(/^50K tokens/);
  });

  it('shows a cost below a cent, and one in a currency of the agent’s own', async () => {
    const costing = (amount: number, currency: string) =>
      wordsFor({ used: 1, size: 2, cost: { amount, currency } });
    expect(await costing(1.234, 'USD')).toContain('$1.23');
    expect(await costing(0.0042, 'USD')).toContain('$0.004');
    expect(await costing(3, 'credits')).toContain('3 credits');
  });
});
