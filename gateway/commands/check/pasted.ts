import { parseAddress, type Address } from '../../../src/protocol/address.ts';
import { SetupError } from '../../errors.ts';

/** The quotes or brackets that a chat or a shell script puts around a value. */
const WRAPPING = /^["'`<“‘]+|["'`>”’]+$/g;

/** Reads a base URL, a bare `host:port` or a pairing link. */
export function pastedAddress(text: string): Address {
  const address = parseAddress(text.trim().replace(WRAPPING, ''));
  if (address) return address;
  throw new SetupError(
    'Give the server’s address, such as http://127.0.0.1:8787, or a pairing link.',
  );
}

/** Reads a token, alone or with the header or the variable that it was copied from. */
export function pastedToken(text = ''): string {
  const token = text
    .replace(/\p{Cf}/gu, '')
    .trim()
    .replace(/^(export\s+)?HOLDFAST_TOKEN=/, '')
    .replace(WRAPPING, '')
    .replace(/^(authorization:\s*)?bearer\s+/i, '');
  if (/^[ -~]*$/.test(token)) return token;
  throw new SetupError('The token has a character that no header can carry. Copy it again.');
}
