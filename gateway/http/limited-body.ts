import type { IncomingMessage } from 'node:http';
import { errorCodes } from 'fastify';

/**
 * A request's body as it arrives. Each piece is valid only until the next is asked for. It throws as
 * soon as the body is known to be over the limit.
 */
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
      // The collector would let tens of megabytes of these pile up. A small one may share its memory.
      if (chunk.length === chunk.buffer.byteLength) chunk.buffer.transfer(0);
    }
  } finally {
    // A client that is still sending may not read the refusal until it has finished.
    request.resume();
  }
}
