/** The patterns in a `.gitattributes` that set an attribute, and with a `!` those that unset it. */
export function patternsWithAttribute(gitattributes: string, attribute: string): string[] {
  return gitattributes.split('\n').flatMap((line) => {
    const [pattern = '', ...attributes] = line.trim().split(/\s+/);
    if (attributes.includes(attribute) || attributes.includes(`${attribute}=true`)) return [pattern];
    return attributes.includes(`-${attribute}`) || attributes.includes(`${attribute}=false`) ? [`!${pattern}`] : [];
  });
}
