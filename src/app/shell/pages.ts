import { UrlSegment, type Routes, type UrlMatcher } from '@angular/router';
import { ChatPage } from '../chat/chat-page';
import { Notified } from '../notifications/web/notified';
import { Home } from './home';
import { Shell } from './shell';

/** `#pair=CODE`, the link that a gateway prints. */
const pairingLink: UrlMatcher = (consumed) => {
  const code = /^pair=(.+)/.exec(consumed[0]?.path ?? '')?.[1];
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
      { matcher: pairingLink, loadComponent: () => import('../connect/pair-page') },
      { path: 'connect', loadComponent: () => import('../connect/connect-page') },
      { path: 'settings', loadComponent: () => import('../settings/settings-page') },
      { path: 'settings/:id', loadComponent: () => import('../settings/server-page') },
      { path: 'diagnostics', loadComponent: () => import('../settings/diagnostics-page') },
      { path: '**', redirectTo: '' },
    ],
  },
];
