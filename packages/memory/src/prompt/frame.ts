const OWN_TAG =
  /<(?=\s{0,20}\/?\s{0,20}(?:task|policy|outline|step|agent|reasoning|call|tool|user|system|bank|status|knowledge|procedural|sent|lessons?|no_lesson|rating|proposal|definition|context_for_action|no_intervention|no_edits)(?![\w-]))/gi;

/** Text from a run cannot close its frame, open another, or pose as a verdict. */
export function inert(text: string): string {
  return text.replace(OWN_TAG, "&lt;").toWellFormed();
}

/** An element around text that is already framed or inert. */
export function element(tag: string, inner: string, attributes: string = ""): string {
  return `<${tag}${attributes}>\n${inner}\n</${tag}>`;
}

/** An element around text from a run. */
export function framed(tag: string, text: string, attributes: string = ""): string {
  return element(tag, inert(text), attributes);
}
