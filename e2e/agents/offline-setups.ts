/** What makes an agent use a local model, ask before it acts, and contact nothing else. */
export interface OfflineSetup {
  readonly env: Record<string, string>;
  /** By path under the home folder. An object is written as JSON. */
  readonly files: Record<string, string | object>;
}

const KEY = 'unused';

// Each takes the model's address, with no slash at its end.

export const claude = (url: string): OfflineSetup => ({
  env: {
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  },
  files: { '.claude/settings.json': { permissions: { defaultMode: 'default' } } },
});

export const codex = (url: string): OfflineSetup => ({
  env: { FAKE_KEY: KEY, INITIAL_AGENT_MODE: 'read-only', NO_BROWSER: '1' },
  files: {
    '.codex/config.toml': `
model = "gpt-5.5"
model_provider = "fake"
check_for_update_on_startup = false

[model_providers.fake]
name = "Fake"
base_url = "${url}/v1"
env_key = "FAKE_KEY"
wire_api = "responses"

[features]
plugins = false
apps = false

[analytics]
enabled = false
`,
  },
});

export const gemini = (url: string): OfflineSetup => ({
  env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY },
  files: {
    '.gemini/settings.json': {
      model: { name: 'gemini-2.5-pro' },
      security: { auth: { selectedType: 'gemini-api-key' }, folderTrust: { enabled: false } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
    },
  },
});

export const qwen = (url: string): OfflineSetup => ({
  env: { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: KEY, OPENAI_MODEL: 'm' },
  files: {
    '.qwen/settings.json': {
      security: { auth: { selectedType: 'openai' } },
      model: { generationConfig: { modalities: { image: true } } },
      tools: { approvalMode: 'default', todoWrite: { enabled: true } },
      memory: { enableManagedAutoMemory: false },
      general: { enableAutoUpdate: false },
      privacy: { usageStatisticsEnabled: false },
    },
  },
});

const OPENCODE_FEATURES_OFF = [
  'AUTOUPDATE',
  'MODELS_FETCH',
  'LSP_DOWNLOAD',
  'DEFAULT_PLUGINS',
  'CLAUDE_CODE',
  'EXTERNAL_SKILLS',
  'PROJECT_CONFIG',
];

const opencodeModel = (name: string): object => ({
  name,
  tool_call: true,
  modalities: { input: ['text', 'image'], output: ['text'] },
  limit: { context: 100_000, output: 4000 },
});

export const opencode = (url: string): OfflineSetup => ({
  env: {
    OPENCODE_PURE: '1',
    npm_config_offline: 'true',
    ...Object.fromEntries(OPENCODE_FEATURES_OFF.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])),
  },
  files: {
    // Without these two, it installs its plugin package at start.
    '.config/opencode/node_modules/.keep': '',
    '.config/opencode/package-lock.json': {
      packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } },
    },
    '.config/opencode/opencode.json': {
      autoupdate: false,
      share: 'disabled',
      snapshot: false,
      lsp: false,
      formatter: false,
      enabled_providers: ['fake'],
      model: 'fake/m',
      small_model: 'fake/m',
      provider: {
        fake: {
          npm: '@ai-sdk/openai-compatible',
          options: { baseURL: `${url}/v1`, apiKey: KEY },
          models: { m: opencodeModel('m'), other: opencodeModel('other') },
        },
      },
      permission: { bash: 'ask', edit: 'ask', webfetch: 'deny', websearch: 'deny' },
    },
  },
});
