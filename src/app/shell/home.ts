import { Component, inject } from '@angular/core';
import { Router } from '@angular/router';
import { Navigation } from '../common/navigation';

/** The root route. It redirects to the overview, or to the connect page on a first run. */
@Component({ selector: 'hf-home', template: '' })
export class Home {
  constructor() {
    // On a cold start, a tapped notification or a link may already be leading somewhere.
    const { finalUrl, extractedUrl } = inject(Router).currentNavigation() ?? {};
    const elsewhere = (finalUrl ?? extractedUrl)?.root.hasChildren();
    if (!elsewhere) void inject(Navigation).overview({ replaceUrl: true });
  }
}
