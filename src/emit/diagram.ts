export interface DiagramOptions {
  trusted: boolean;
  standalone?: boolean;
}

export async function drawDiagram(
  source: string,
  id: string,
  options: DiagramOptions,
): Promise<string | undefined> {
  if (!options.trusted) return undefined;
  const { render } = await import('mermaid');
  try {
    return (await render(id, source)).svg.replace(' role="img"', ' role="group"');
  } catch {
    return undefined;
  }
}
