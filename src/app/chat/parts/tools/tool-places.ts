import { placeOfText, type FilePlace } from '../../../markdown/paths';
import type { ToolPart } from '../../../storage/reply-part';

/** The files that a tool worked on. If the agent does not list them, its title often names one. */
export function placesOf({ locations = [], diff, diffSummary = [], title }: ToolPart): FilePlace[] {
  const edited = (diff ?? diffSummary).filter(
    ({ path }) => !locations.some((each) => each.path === path),
  );
  const listed = [...locations, ...edited.map(({ path }) => ({ path }))];
  if (listed.length) return listed;
  return title.split(/[\s`'"]+/).flatMap((word) => placeOfText(word) ?? []);
}
