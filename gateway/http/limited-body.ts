import type { IncomingMessage } from 'node:http';
import { errorCodes } from 'fastify';

/** A request's body as it arrives. It throws as soon as the body is known to be over the limit. */
export async function* limitedBody(
  request: IncomingMessage,
  limit: number,
): AsyncGenerator<Buffer> {
  try {
    if (Number(request.headers['content-length']) > limit)
      throw new errorCodes.FST_ERR_CTP_BODY_TOO_LARGE();
    let size = 0;
    for await (const chunk of request.iterator({ destroyOnReturn: false })) {
      if ((size += chunk.length) > limit) throw new errorCodes.FST_ERR_CTP_BODY_TOO_LARGE();
      yield chunk;
    }
  } finally {
    // A client that is still sending may not read the refusal until it has finished.
    request.resume();
  }
}
