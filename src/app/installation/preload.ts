/** Loads the code that the first chat does without, so that it is at hand when the server is not. */
export async function preload(): Promise<void> {
  await Promise.allSettled([
    import('@ionic/angular/toast-controller'),
    import('@ionic/angular/action-sheet-controller'),
    import('@ionic/angular/alert-controller'),
    import('../deferred'),
  ]);
}
