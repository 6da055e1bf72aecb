import { provideBrowserGlobalErrorListeners } from '@angular/core';
import { bootstrapApplication } from '@angular/platform-browser';
import { provideRouter, withComponentInputBinding, withHashLocation } from '@angular/router';
import { provideIonicAngular } from '@ionic/angular/provide';
import { App } from './app/app';
import { routes } from './app/routes';
import { loadLanguage } from './translations/load-language';

void loadLanguage().then(() =>
  bootstrapApplication(App, {
    providers: [
      provideBrowserGlobalErrorListeners(),
      provideIonicAngular({ mode: 'md' }),
      // Routes live in the fragment, so the app works under any path prefix with no help from a proxy.
      provideRouter(routes, withHashLocation(), withComponentInputBinding()),
    ],
  }),
);
