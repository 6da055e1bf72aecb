import { loadTranslations } from '@angular/localize';

/** One language: each English message with its translation. */
type Catalog = Readonly<Record<string, string>>;

/** The languages besides English, by the tag of their catalog. */
const CATALOGS: Readonly<Record<string, () => Promise<{ default: Catalog }>>> = {
  'zh-Hans': () => import('./zh-Hans.json'),
};

/** Picks the first of the user's languages that the app has, ignoring region and script. */
function chooseLanguage(preferred: readonly string[]): string {
  const spoken = ['en', ...Object.keys(CATALOGS)];
  const base = (tag: string): string | undefined => tag.toLowerCase().split('-')[0];
  return preferred.flatMap((wish) => spoken.filter((tag) => base(tag) === base(wish)))[0] ?? 'en';
}

/** Switches to the system's language. It must finish before any `$localize` message is evaluated. */
export async function loadLanguage(): Promise<void> {
  const language = chooseLanguage(navigator.languages);
  document.documentElement.lang = language;
  const load = CATALOGS[language];
  if (!load) return;
  // Angular looks a message up by its id. `npm run check` keeps the list of ids up to date.
  const [catalog, english] = await Promise.all([load(), import('./extracted/messages.json')]);
  const translated = Object.entries(english.default).flatMap(([id, message]) => {
    const translation = catalog.default[message];
    return translation ? [[id, translation]] : [];
  });
  loadTranslations(Object.fromEntries(translated));
}
