/** The push services of Chrome, Chromium, Firefox, Safari and Edge, and ntfy's public server. */
const PUBLIC_SERVICES = [
  /^fcm\.googleapis\.com$/,
  /^jmt17\.google\.com$/,
  /\.push\.services\.mozilla\.com$/,
  /\.push\.apple\.com$/,
  /\.notify\.windows\.com$/,
  /^ntfy\.sh$/,
];

/**
 * Whether the gateway may call an address that a device has named. Without this, any paired device
 * could make it send requests into its own network.
 */
export function isPushService(endpoint: string, extraOrigins: readonly string[]): boolean {
  const url = URL.parse(endpoint);
  if (!url || url.username || url.password || !/^https?:$/.test(url.protocol)) return false;
  if (extraOrigins.includes(url.origin)) return true;
  return url.protocol === 'https:' && PUBLIC_SERVICES.some((service) => service.test(url.host));
}
