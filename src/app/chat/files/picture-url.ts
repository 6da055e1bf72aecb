import { effect, resource, type ResourceRef } from '@angular/core';

/** Loads a picture's URL whenever its id changes, and revokes the URL once it is no longer shown. */
export function pictureUrl(
  id: () => string | undefined,
  load: () => Promise<string | undefined>,
): ResourceRef<string | undefined> {
  const url = resource({ params: id, loader: load });
  effect((onCleanup) => {
    const shown = url.hasValue() ? url.value() : undefined;
    if (shown) onCleanup(() => URL.revokeObjectURL(shown));
  });
  return url;
}
