import { STATUS_CODES } from 'node:http';
import { codeOf, messageOf } from '../../errors.ts';
import { errorTextOf } from '../../text/error-text.ts';

/** How the gateway is configured to call a model server. */
export interface ModelSettings {
  /** The address that `/chat/completions` is added to, with nothing secret in it. */
  readonly base: string;
  readonly model: string;
  readonly key?: string;
}

/** Makes an error of an answer that is not a reply: what the server said, and what to do. */
export function serverError(status: number, body: unknown, settings: ModelSettings): Error {
  const words = errorTextOf(body, settings.key);
  const advice = adviceFor(status, words, settings);
  const said = summaryOf(status, words);
  return new Error(advice ? `${said.replace(/\.$/, '')}. ${advice}` : said);
}

function summaryOf(status: number, words: string): string {
  if (status === 200)
    return words || 'The model server sent something that is not a chat completion';
  const cause = words ? `: ${words}` : ` ${STATUS_CODES[status] ?? ''}`;
  return `The model server answered ${status}${cause}`.trim();
}

function adviceFor(status: number, words: string, { base, model, key }: ModelSettings): string {
  if (status === 401) {
    return key
      ? "Check the gateway's API key"
      : "Give the gateway a key, in OPENAI_API_KEY or the agent's keyVariable";
  }
  if (status >= 502 && !words) return 'It may be down behind its proxy';
  // LM Studio answers an unknown path with 200 and an error, and a web front end with its page.
  const misplaced =
    status === 200 ? !words || /endpoint/i.test(words) : [404, 405].includes(status);
  if (!misplaced) return '';
  const checkModel = status === 404 && `Check the model's name, ${model}, and the address`;
  if (/\/v\d/.test(new URL(base).pathname)) return `${checkModel || 'Check the address'}, ${base}`;
  return `${checkModel ? `${checkModel}, which` : 'The address'} may need /v1, as in ${base}/v1`;
}

/** Explains why a request got no answer at all. */
export function explainConnection(error: unknown, { origin, hostname, protocol }: URL): string {
  const code = String(codeOf(error));
  if (/CERT|UNABLE_TO_VERIFY/.test(code)) {
    const advice = /SELF_SIGNED|UNABLE_TO/.test(code)
      ? '. For a private CA, set NODE_EXTRA_CA_CERTS on the gateway'
      : '';
    const cause = (error as Error).message.replace(/;.*/s, '');
    return `The certificate of the model server at ${origin} is not trusted (${cause})${advice}`;
  }
  switch (code) {
    case 'ECONNREFUSED':
      return `The model server at ${origin} refused the connection. Is it running?`;
    case 'ENOTFOUND':
    case 'EAI_AGAIN':
      return `The model server's name, ${hostname}, cannot be found`;
    case 'ETIMEDOUT': {
      const advice = protocol === 'https:' ? '. If it has no certificate, try http://' : '';
      return `The model server at ${origin} did not accept a connection in time${advice}`;
    }
    case 'EHOSTUNREACH':
    case 'ENETUNREACH':
      return `The model server at ${origin} cannot be reached from the gateway`;
    case 'ECONNRESET':
    case 'EPIPE':
      return 'The model server closed the connection before it answered';
    case 'EPROTO':
    case 'ERR_SSL_WRONG_VERSION_NUMBER':
      return `The model server at ${origin} does not speak HTTPS. Try http://`;
    case 'ERR_INVALID_CHAR':
      return 'The API key holds a line break, or another character that cannot be sent';
    default:
      return `Cannot reach the model server at ${origin}: ${messageOf(error)}`;
  }
}
