import { ɵmakeTemplateObject as templateOf, ɵparseMessage as parse } from '@angular/localize';

/** One language: each English message, as the extractor writes it, with its translation. */
export type Catalog = Readonly<Record<string, string>>;

/** Keys a catalog as `loadTranslations` wants it: by the hash of each English message. */
export function byMessageId(catalog: Catalog): Record<string, string> {
  return Object.fromEntries(
    Object.entries(catalog).flatMap(([english, text]) =>
      // A template's message has a space at each end when the formatter gives it lines of its own.
      [english, ` ${english} `].map((source) => [parse(templateOf([source], [source])).id, text]),
    ),
  );
}
