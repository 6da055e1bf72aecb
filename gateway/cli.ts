import { resolve } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import envPaths from 'env-paths';
import { PRESET_IDS } from './agents/presets.ts';
import { check } from './commands/check/check.ts';
import { devices, pair } from './commands/pairing.ts';
import { serve } from './commands/serve.ts';
import { SetupError } from './errors.ts';
import { OWNER } from './store/access.ts';
import { VERSION } from './version.ts';

function numberIn(least: number, most: number): (text: string) => number {
  return (text) => {
    if (text.trim() && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a number from ${least} to ${most}.`);
  };
}

/** An origin with its path prefix, ending in a slash. */
function baseUrl(text: string): string {
  const url = URL.parse(text.trim());
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new InvalidArgumentError('Give a URL that starts with http:// or https://.');
  }
  return url.origin + url.pathname.replace(/\/*$/, '/');
}

function addOrigin(text: string, all: string[] = []): string[] {
  return [...all, new URL(baseUrl(text)).origin];
}

function userName(text: string): string {
  if (/^[^\p{Cc}]{1,64}$/u.test(text.trim())) return text.trim();
  throw new InvalidArgumentError('Give a name of 1 to 64 characters.');
}

const data = new Option('--data <folder>', 'where the gateway keeps its tasks and tokens')
  .default(envPaths('holdfast', { suffix: '' }).data)
  .argParser((path) => resolve(path));
const url = new Option('--url <url>', 'the address to put in pairing links').argParser(baseUrl);

const program = new Command('holdfast')
  .description('Gives any agent what a phone needs: one run a task, a durable log, and Stop.')
  .version(VERSION);

program
  .command('serve')
  .description('serve the app and an agent; with no agent flag, a scripted demo')
  .option('--port <number>', 'the port; 0 takes a free one', numberIn(0, 65535), 8787)
  .option('--host <address>', 'the address to listen on', (text) => text.trim(), '127.0.0.1')
  .addOption(data)
  .addOption(url)
  .option<string[]>(
    '--agent <name>',
    `a coding agent, and may be repeated: ${PRESET_IDS.join(', ')}`,
    (name, all = []) => [...all, name],
  )
  .option('--acp <command>', 'any other Agent Client Protocol agent')
  .option('--openai <url>', 'a chat-completions server, ending in /v1; key in OPENAI_API_KEY')
  .option('--model <name>', 'the model for --openai')
  .option('--exec <command>', 'a program that reads the message and prints the reply')
  .option('--root <folder...>', 'folders under which a conversation may choose its own')
  .addOption(
    new Option('--config <file>', 'several agents, from a JSON file').conflicts([
      'agent',
      'acp',
      'openai',
      'model',
      'exec',
      'root',
    ]),
  )
  .option('--allow-origin <url>', 'lets pages on this origin call the gateway', addOrigin)
  .option('--push-origin <url>', 'another push service, such as a private ntfy', addOrigin)
  .option(
    '--trust-proxy [address...]',
    'believes X-Forwarded-For from these addresses or ranges; alone, from this machine',
  )
  .option('--retention-days <days>', 'how long events and files are kept', numberIn(0, 36500), 30)
  .option('--idle-timeout <seconds>', 'closes a silent WebSocket', numberIn(0.1, 86400), 90)
  .addOption(
    new Option('--log-level <level>', 'of the JSON log on standard error')
      .choices(['debug', 'info', 'warn', 'error', 'silent'])
      // In a terminal, a line for each request would push the pairing link out of sight.
      .default(process.stderr.isTTY ? 'warn' : 'info'),
  )
  .action(serve);

program
  .command('pair')
  .description('print another pairing link')
  .option('--user <name>', 'whose device it is; users see only their own tasks', userName, OWNER)
  .addOption(data)
  .addOption(url)
  .action(pair);

program
  .command('devices')
  .description('list the paired devices, or revoke one')
  .option('--revoke <id>', 'revokes its token and closes its streams')
  .addOption(data)
  .action(devices);

program
  .command('check')
  .description('test a server against the task protocol; it runs up to three tiny tasks there')
  .argument('<url>', 'its address, or a pairing link, which needs no token')
  .addOption(new Option('--token <token>', 'a token that it accepts').env('HOLDFAST_TOKEN'))
  .option('--agent <id>', 'the agent that gets the tasks; by default, the server’s default')
  .action(check);

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof SetupError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
