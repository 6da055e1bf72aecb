import type { Type } from '@angular/core';
import { TestBed } from '@angular/core/testing';

/** Renders a component with these inputs, as wide as on a small phone. */
export async function showComponent(
  component: Type<unknown>,
  inputs: object,
): Promise<HTMLElement> {
  const fixture = TestBed.createComponent(component);
  for (const [name, value] of Object.entries(inputs)) fixture.componentRef.setInput(name, value);
  const host = fixture.nativeElement as HTMLElement;
  host.style.width = '300px';
  await fixture.whenStable();
  return host;
}
