/** Whether the web build has put a hash of a file's content in its name, so that it never changes. */
export function isHashed(path: string): boolean {
  return /^(media\/[\w.-]+|main|chunk|polyfills|styles|worker)-[\w-]{8}\.[\w.]+$/.test(path);
}
