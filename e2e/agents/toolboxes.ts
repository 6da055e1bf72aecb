import type { ToolCall } from './model/dialect.ts';
import type { Actions, Toolbox } from './model/steps.ts';

const call = (name: string, input: ToolCall['input']): ToolCall => ({ name, input });
const statusOf = (index: number): string => (index === 0 ? 'in_progress' : 'pending');

function questionsOf({ text, options }: Actions['question'], more: object): object {
  const described = options.map((label) => ({ label, description: `Go with ${label}` }));
  return { questions: [{ question: text, header: 'Choice', options: described, ...more }] };
}

export const claude: Toolbox = {
  shell: (command) => call('Bash', { command }),
  background: (command) => call('Bash', { command, run_in_background: true }),
  read: (file_path) => call('Read', { file_path }),
  image: (file_path) => call('Read', { file_path }),
  edit: ({ path, from, to }) => [
    call('Read', { file_path: path }),
    call('Edit', { file_path: path, old_string: from, new_string: to }),
  ],
  todo: (items) =>
    call('TodoWrite', {
      todos: items.map((content, at) => ({ content, activeForm: content, status: statusOf(at) })),
    }),
  question: (question) => call('AskUserQuestion', questionsOf(question, { multiSelect: false })),
  plan: (plan) => call('ExitPlanMode', { plan }),
  delegate: (prompt) =>
    call('Agent', {
      description: 'Look around',
      prompt,
      subagent_type: 'general-purpose',
      run_in_background: false,
    }),
};

export const codex: Toolbox = {
  shell: (cmd) =>
    call('exec_command', {
      cmd,
      yield_time_ms: 30_000,
      sandbox_permissions: 'require_escalated',
      justification: 'The script says so',
    }),
  read: (path) => call('exec_command', { cmd: `cat ${path}` }),
  image: (path) => call('view_image', { path }),
  edit: ({ path, from, to }) =>
    call(
      'apply_patch',
      `*** Begin Patch\n*** Update File: ${path}\n@@\n-${from}\n+${to}\n*** End Patch\n`,
    ),
  question: (question) => call('request_user_input', questionsOf(question, { id: 'choice' })),
  delegate: (message) => ({ ...call('spawn_agent', { message }), namespace: 'multi_agent_v1' }),
};

export const gemini: Toolbox = {
  shell: (command) => call('run_shell_command', { command }),
  read: (file_path) => call('read_file', { file_path }),
  image: (file_path) => call('read_file', { file_path }),
  edit: ({ path, from, to }) =>
    call('replace', { file_path: path, old_string: from, new_string: to, instruction: 'Edit it' }),
  todo: (items) =>
    call('write_todos', {
      todos: items.map((description, at) => ({ description, status: statusOf(at) })),
    }),
  plan: (content) => [
    call('write_file', { file_path: 'plan.md', content }),
    call('exit_plan_mode', { plan_filename: 'plan.md' }),
  ],
};

export const qwen: Toolbox = {
  shell: (command) => call('run_shell_command', { command, is_background: false }),
  background: (command) => call('run_shell_command', { command, is_background: true }),
  read: (file_path) => call('read_file', { file_path }),
  image: (file_path) => call('read_file', { file_path }),
  edit: ({ path, from, to }) => [
    call('read_file', { file_path: path }),
    call('edit', { file_path: path, old_string: from, new_string: to }),
  ],
  todo: (items) =>
    call('todo_write', {
      todos: items.map((content, at) => ({ id: `${at}`, content, status: statusOf(at) })),
    }),
  question: (question) => call('ask_user_question', questionsOf(question, { multiSelect: false })),
  plan: (plan) => call('exit_plan_mode', { plan }),
  delegate: (prompt) =>
    call('agent', {
      description: 'Look around',
      prompt,
      subagent_type: 'general-purpose',
      run_in_background: false,
    }),
};

export const opencode: Toolbox = {
  shell: (command) => call('bash', { command, description: 'Run it' }),
  read: (filePath) => call('read', { filePath }),
  image: (filePath) => call('read', { filePath }),
  edit: ({ path, from, to }) => [
    call('read', { filePath: path, limit: 5 }),
    call('edit', { filePath: path, oldString: from, newString: to }),
  ],
  todo: (items) =>
    call('todowrite', {
      todos: items.map((content, at) => ({ content, status: statusOf(at), priority: 'high' })),
    }),
  delegate: (prompt) =>
    call('task', { description: 'Look around', prompt, subagent_type: 'general' }),
};
