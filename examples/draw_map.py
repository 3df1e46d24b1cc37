"""A small exported network as a picture. It needs NetworkX and NumPy.

python -m examples.draw_map map.gexf > docs/co-citation.svg
"""

import sys
from html import escape
from textwrap import shorten

import networkx

WIDTH, HEIGHT = 720, 420


def picture(path):
    graph = networkx.read_gexf(path)
    places = networkx.spring_layout(graph, seed=3)
    at = {
        work: (round(WIDTH * (0.5 + 0.38 * x)), round(HEIGHT * (0.5 + 0.4 * y)))
        for work, (x, y) in places.items()
    }
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif">',
        '<rect width="100%" height="100%" fill="#fff"/>',
    ]
    for one, other, weight in graph.edges(data="weight"):
        ends = 'x1="{}" y1="{}" x2="{}" y2="{}"'.format(*at[one], *at[other])
        lines.append(
            f'<line {ends} stroke="#7a93ab" stroke-opacity=".6" stroke-width="{weight**2 / 3:.1f}"/>'
        )
    for work, facts in graph.nodes(data=True):
        (x, y), radius = at[work], 5 * facts["citers"]
        name = escape(shorten(facts["label"].partition(":")[0], 30, placeholder="…"))
        lines += [
            f'<circle cx="{x}" cy="{y}" r="{radius}" fill="#0b5cad"/>',
            f'<text x="{x}" y="{y - radius - 6}" text-anchor="middle" font-size="14" fill="#1d2327" '
            f'stroke="#fff" stroke-width="4" paint-order="stroke">{name}</text>',
        ]
    return "\n".join([*lines, "</svg>\n"])


if __name__ == "__main__":
    sys.stdout.buffer.write(picture(sys.argv[1]).encode())
