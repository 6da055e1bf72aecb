import { Pairing } from '../../../src/protocol/task-api.ts';
import { messageOf, SetupError } from '../../errors.ts';
import { examine, type Finding } from './examine.ts';
import { pastedAddress, pastedToken } from './pasted.ts';
import { Remote } from './remote.ts';

const REASON_CHARS = 400;

/** Tests a server, and fails if it breaks the core protocol or a feature that it lists. */
export async function check(
  url: string,
  options: { token?: string; agent?: string },
): Promise<void> {
  const { baseUrl: base, code } = pastedAddress(url);
  const given = pastedToken(options.token);
  const access = given ? { token: given } : { token: await pair(base, code), usedCode: code };

  // The first Ctrl-C lets the check stop its task and delete its conversation.
  const interrupt = new AbortController();
  process.once('SIGINT', () => interrupt.abort(new SetupError('The check was interrupted.')));

  console.log(`Checking ${base} with up to three tiny tasks.`);
  const findings: Finding[] = [];
  const target = { base, ...access, agent: options.agent, signal: interrupt.signal };
  for await (const finding of examine(target)) {
    if (finding.section !== findings.at(-1)?.section) console.log(`\n${finding.section}`);
    console.log(lineOf(finding));
    findings.push(finding);
  }

  const groups = Map.groupBy(findings, ({ verdict }) => verdict);
  const counts = [...groups].map(([verdict, { length }]) => `${length} ${verdict}`);
  console.log(`\n${counts.join(', ')}.`);
  const failures = groups.get('FAILED');
  if (failures) throw new SetupError(failures.map(lineOf).join('\n'));
  console.log('The app can use this server.');
}

async function pair(base: string, code: string | undefined): Promise<string> {
  if (!code) {
    throw new SetupError(
      'Give a token for that server: --token, HOLDFAST_TOKEN, or a pairing link.',
    );
  }
  try {
    const { token } = await new Remote(base, '').json(Pairing, 'POST pair', { body: { code } });
    console.log(
      'Paired as a new device, which uses up the link. Revoke it when you have finished.',
    );
    return token;
  } catch (error) {
    throw new SetupError(`Cannot pair with ${base}: ${printable(messageOf(error))}.`);
  }
}

function lineOf({ verdict, name, reason }: Finding): string {
  return `${verdict.padEnd(9)}${name}${reason ? `: ${printable(reason)}.` : ''}`;
}

/** A reason may quote the server, whose text must not drive the terminal. */
function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Cf}]+/gu, ' ').slice(0, REASON_CHARS);
}
