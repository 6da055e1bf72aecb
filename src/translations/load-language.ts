import { loadTranslations } from '@angular/localize';
import { byMessageId, type Catalog } from './catalog';

/** The languages besides English, by the tag of their catalog. */
const CATALOGS: Readonly<Record<string, () => Promise<{ default: Catalog }>>> = {
  'zh-Hans': () => import('./zh-Hans.json'),
};

/** The first of the user's languages that the app speaks, in whichever region or script. */
export function chooseLanguage(preferred: readonly string[]): string {
  const spoken = ['en', ...Object.keys(CATALOGS)];
  const base = (tag: string): string | undefined => tag.toLowerCase().split('-')[0];
  return preferred.flatMap((wish) => spoken.filter((tag) => base(tag) === base(wish)))[0] ?? 'en';
}

/** Switches to the system's language. It must finish before any `$localize` message is evaluated. */
export async function loadLanguage(): Promise<void> {
  const language = chooseLanguage(navigator.languages);
  const catalog = await CATALOGS[language]?.();
  if (catalog) loadTranslations(byMessageId(catalog.default));
  document.documentElement.lang = language;
}
