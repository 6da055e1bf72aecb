const UNITS = ['byte', 'kilobyte', 'megabyte', 'gigabyte'];

/** A number of bytes in the user's language, such as "12 kB". */
export function formatSize(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(bytes || 1) / 3), UNITS.length - 1);
  const format = { style: 'unit', unit: UNITS[power], maximumSignificantDigits: 3 } as const;
  const unitDisplay = power === 0 ? 'long' : 'short';
  return (bytes / 1000 ** power).toLocaleString($localize.locale, { ...format, unitDisplay });
}
