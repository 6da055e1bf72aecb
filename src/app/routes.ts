import type { Routes } from '@angular/router';

export const routes: Routes = [
  { path: '', loadChildren: () => import('./shell/pages').then(({ pages }) => pages) },
];
