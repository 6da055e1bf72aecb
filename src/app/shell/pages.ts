import { UrlSegment, type Routes, type UrlMatcher } from '@angular/router';
import { ChatPage } from '../chat/chat-page';
import { Notified } from '../notifications/web/notified';
import { PairPage } from '../connect/pair-page';
import { Home } from './home';
import { Shell } from './shell';

/** `#pair=CODE`, the link that a gateway prints. */
const pairingLink: UrlMatcher = (consumed) => {
  const code = /^pair=(.+)/i.exec(consumed[0]?.path ?? '')?.[1];
  return code ? { consumed, posParams: { code: new UrlSegment(code, {}) } } : null;
};

export const pages: Routes = [
  {
    path: '',
    component: Shell,
    children: [
      { path: '', pathMatch: 'full', component: Home },
      { path: 'chat/:id', component: ChatPage },
      { path: 'notified', component: Notified },
      { matcher: pairingLink, component: PairPage },
      { path: 'connect', loadComponent: async () => (await import('../deferred')).ConnectPage },
      { path: 'settings', loadComponent: async () => (await import('../deferred')).SettingsPage },
      { path: 'settings/:id', loadComponent: async () => (await import('../deferred')).ServerPage },
      {
        path: 'diagnostics',
        loadComponent: async () => (await import('../deferred')).DiagnosticsPage,
      },
      { path: '**', redirectTo: '' },
    ],
  },
];
