import type { AcpProgram } from './acp/acp-program.ts';

/** The coding agents that `--agent` knows by name. The first word of `command` is the program. */
export const PRESETS = {
  claude: {
    name: 'Claude Code',
    command: 'claude-agent-acp',
    install: 'npm install -g @agentclientprotocol/claude-agent-acp',
    login: 'claude-agent-acp --cli auth login',
    resume: 'claude --resume',
    steers: true,
  },
  codex: {
    name: 'Codex',
    command: 'codex-acp',
    install: 'npm install -g @agentclientprotocol/codex-acp @openai/codex',
    login: 'codex login',
    resume: 'codex resume',
    steers: true,
  },
  gemini: {
    name: 'Gemini CLI',
    command: 'gemini --acp',
    install: 'npm install -g @google/gemini-cli',
    login: 'gemini',
    resume: 'gemini --resume',
    steers: false,
  },
  qwen: {
    name: 'Qwen Code',
    command: 'qwen --acp',
    install: 'npm install -g @qwen-code/qwen-code',
    login: 'qwen',
    resume: 'qwen --resume',
    steers: true,
  },
  opencode: {
    name: 'OpenCode',
    command: 'opencode acp',
    install: 'npm install -g opencode-ai',
    login: 'opencode auth login',
    resume: 'opencode --session',
    steers: false,
  },
} as const satisfies Record<string, Required<AcpProgram>>;

export type PresetId = keyof typeof PRESETS;

export const PRESET_IDS = Object.keys(PRESETS) as PresetId[];
