const ANY_TYPE = 'application/octet-stream';
/** The types that no browser runs. Any other file is sent as bytes of no particular kind. */
const INERT_TYPE = /^(image\/(png|jpeg|gif|webp)|text\/plain|application\/pdf)$/;

/** The headers that send a file as data, so that it never runs on the gateway's origin. */
export function downloadHeaders(name: string, type: string): Record<string, string> {
  return {
    'content-type': INERT_TYPE.test(type) ? type : ANY_TYPE,
    'content-disposition': `attachment; filename*=UTF-8''${encodeName(name)}`,
    'content-security-policy': "sandbox; default-src 'none'; frame-ancestors 'none'",
  };
}

/** Encodes a name as RFC 8187 asks, which reserves a few more characters than a URL does. */
function encodeName(name: string): string {
  const escape = (character: string): string => `%${character.charCodeAt(0).toString(16)}`;
  return encodeURIComponent(name.toWellFormed()).replace(/['()*]/g, escape);
}
