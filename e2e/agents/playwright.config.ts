import { defineConfig } from '@playwright/test';
import { PRESET_IDS } from '../../gateway/agents/presets.ts';
import shared from '../../playwright.config.ts';
import type { Options } from './fixtures.ts';

/** `npm run test:agents` installs the agents, builds the app, and runs this with no network. */
export default defineConfig<object, Options>({
  ...shared,
  // One agent's tests take turns in one conversation, so that the agent starts only a few times.
  fullyParallel: false,
  workers: 1,
  timeout: 300_000,
  expect: { timeout: 45_000 },
  outputDir: '../../test-results/agents',
  testIgnore: 'installed/**',
  use: { ...shared.use, actionTimeout: 45_000 },
  projects: PRESET_IDS.map((agentId) => ({ name: agentId, use: { agentId } })),
});
