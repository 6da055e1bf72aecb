import { InjectionToken } from '@angular/core';
import { registerPlugin } from '@capacitor/core';
import type { StreamHostPlugin } from './definitions';

const plugin = registerPlugin<StreamHostPlugin>('StreamHost', {
  web: () => import('./web').then(({ browserHost }) => browserHost),
});

/** The Java host on Android, and its TypeScript twin in a browser. */
export const STREAM_HOST = new InjectionToken<StreamHostPlugin>('StreamHost', {
  // The plugin is a proxy that has every property, and Angular would call its `ngOnDestroy`.
  factory: () => Object.create(plugin, { ngOnDestroy: { value: undefined } }),
});
