/**
 * An id as one segment of a URL's path. Clients resolve `.` and `..` even when they are percent-encoded (WHATWG URL,
 * "path state"), so these two get a tab at their end. No id holds a control character, so that names no other.
 */
export function toPathSegment(id: string): string {
  return encodeURIComponent(id === "." || id === ".." ? `${id}\t` : id);
}

/** The id in a segment that has been percent-decoded. */
export function fromPathSegment(segment: string): string {
  return segment === ".\t" || segment === "..\t" ? segment.trimEnd() : segment;
}
