import type { PresetId } from '../../gateway/agents/presets.ts';

/** What the tests must know about one agent. Labels are the agent's own. */
export interface Profile {
  /** The options of an approval. */
  readonly allow: RegExp;
  readonly deny: RegExp;
  /** The mode that it starts in here, where it asks before it edits. */
  readonly askingMode: string;
  /** A mode in which it edits without asking, if it has one. */
  readonly editingMode?: string;
  /** The option that approves a plan and goes back to `askingMode`. */
  readonly approvePlan?: RegExp;
  /** A model that it does not start with: its label, and how a request names it. */
  readonly otherModel?: { readonly label: string; readonly id: RegExp };
  readonly command: string;
  /** Whether it sends a command's output before the command has ended. */
  readonly liveOutput: boolean;
  /** Whether it has its model name the conversation. */
  readonly titles: boolean;
  /** Takes one turn in a stored session, as its terminal interface would. */
  atTheDesk(session: string, prompt: string): string[];
}

export const PROFILES: Record<PresetId, Profile> = {
  claude: {
    allow: /^Yes$/,
    deny: /^No$/,
    askingMode: 'Manual',
    editingMode: 'Accept edits',
    approvePlan: /manually approve/,
    otherModel: { label: 'Haiku', id: /haiku/ },
    command: '/compact',
    liveOutput: false,
    titles: true,
    atTheDesk: (id, prompt) => ['claude-agent-acp', '--cli', '--resume', id, '-p', prompt],
  },
  codex: {
    allow: /^Yes, proceed$/,
    deny: /^No, /,
    askingMode: 'Read-only',
    editingMode: 'Workspace access',
    approvePlan: /^Yes, implement/,
    otherModel: { label: '6 Sol', id: /6-sol/ },
    command: '/compact',
    liveOutput: true,
    titles: true,
    atTheDesk: (id, prompt) => ['codex', 'exec', '--skip-git-repo-check', 'resume', id, prompt],
  },
  gemini: {
    allow: /^Allow$/,
    deny: /^Reject$/,
    askingMode: 'Default',
    editingMode: 'Auto Edit',
    approvePlan: /^Allow$/,
    otherModel: { label: 'gemini-3.8-flash', id: /3\.8-flash/ },
    command: '/memory',
    liveOutput: false,
    titles: false,
    atTheDesk: (id, prompt) => ['gemini', '--resume', id, '-p', prompt],
  },
  qwen: {
    allow: /^Allow$/,
    deny: /^Reject$/,
    askingMode: 'Default',
    editingMode: 'Auto Edit',
    approvePlan: /manually approve/,
    command: '/compress',
    liveOutput: false,
    titles: false,
    atTheDesk: (id, prompt) => ['qwen', '--resume', id, '-p', prompt],
  },
  opencode: {
    allow: /^Allow once$/,
    deny: /^Reject$/,
    askingMode: 'build',
    otherModel: { label: 'fake/other', id: /^other$/ },
    command: '/init',
    liveOutput: true,
    titles: true,
    atTheDesk: (id, prompt) => ['opencode', 'run', '--session', id, prompt],
  },
};
