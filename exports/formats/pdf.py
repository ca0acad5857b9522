"""A PDF of one page, with one picture and any lines of text.

It is written as the rows arrive, since PDF libraries need the whole picture in memory.
"""

import math
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from pellucid.exports.formats.pdf_font import UNITS, ClusterFont
from pellucid.exports.formats.png import deflated_rows
from pellucid.exports.formats.spec import Bands, ImageSpec
from pellucid.exports.paper import MM_PER_INCH

_LONGEST_SIDE_IN_UNITS = 14_400
_POINTS_PER_MM = 72 / MM_PER_INCH


class _Objects:
    """Writes a PDF's numbered objects in order, and at the end the table of their offsets."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._offsets: list[int] = []
        file.write(b"%PDF-1.6\n%\xb5\xb6\xb7\xb8\n")

    def add(self, entries: str) -> str:
        """Write a dictionary, and return the reference to it."""
        return self._add(f"<< {entries} >>")

    def add_stream(self, entries: str, parts: Iterable[bytes]) -> str:
        # The length is known only afterwards, so it is the next object.
        reference, length = self.next(), self.next(1)
        self._offsets.append(self._file.tell())
        self._file.write(f"{len(self._offsets)} 0 obj\n<< {entries} /Length {length} >>\nstream\n".encode())
        written = sum(map(self._file.write, parts))
        self._file.write(b"\nendstream\nendobj\n")
        self._add(str(written))
        return reference

    def next(self, skipped: int = 0) -> str:
        return f"{len(self._offsets) + 1 + skipped} 0 R"

    def finish(self, catalog: str) -> None:
        start, count = self._file.tell(), len(self._offsets) + 1
        table = "".join(f"{offset:010} 00000 n \n" for offset in self._offsets)
        trailer = f"trailer\n<< /Size {count} /Root {catalog} >>\nstartxref\n{start}\n%%EOF\n"
        self._file.write(f"xref\n0 {count}\n0000000000 65535 f \n{table}{trailer}".encode())

    def _add(self, content: str) -> str:
        reference = self.next()
        self._offsets.append(self._file.tell())
        self._file.write(f"{len(self._offsets)} 0 obj\n{content}\nendobj\n".encode())
        return reference


def write_pdf(file: Path, spec: ImageSpec, bands: Bands) -> None:
    """Write the bands losslessly, with trim and bleed boxes, the colour profile, and for CMYK an output intent."""
    bleed = spec.bleed * _POINTS_PER_MM
    sides = [side * _POINTS_PER_MM + 2 * bleed for side in spec.page or ()]
    sides = sides or [side / spec.ppi * 72 for side in spec.size]
    # Readers refuse more than 200 inches, unless the unit itself is made larger.
    unit = math.ceil(max(sides) / _LONGEST_SIDE_IN_UNITS)
    width, height, bleed = (length / unit for length in (*sides, bleed))
    whole = f"[0 0 {width:.4f} {height:.4f}]"
    trimmed = f"[{bleed:.4f} {bleed:.4f} {width - bleed:.4f} {height - bleed:.4f}]"
    channels, depth = spec.profile.channels, f"/BitsPerComponent {spec.bits}"

    with file.open("wb") as opened:
        pdf = _Objects(opened)
        metadata = pdf.add_stream("/Type /Metadata /Subtype /XML", [spec.xmp])
        profile = pdf.add_stream(f"/N {channels} /Alternate /Device{spec.profile.space}", [spec.profile.content])
        picture = pdf.add_stream(
            f"/Type /XObject /Subtype /Image /Width {spec.size[0]} /Height {spec.size[1]} {depth} "
            f"/ColorSpace [/ICCBased {profile}] /Filter /FlateDecode "
            f"/DecodeParms << /Predictor 15 /Colors {channels} {depth} /Columns {spec.size[0]} >>",
            deflated_rows(bands),
        )
        text, resources = "", f"/XObject << /Picture {picture} >>"
        if spec.lines:
            font = ClusterFont()
            text = _text(spec, font, width / spec.size[0], height / spec.size[1])
            resources += f" /Font << /Words {_add_font(pdf, font)} >> /ColorSpace << /Ink [/ICCBased {profile}] >>"
        contents = pdf.add_stream("", [f"q {width:.4f} 0 0 {height:.4f} 0 0 cm /Picture Do Q{text}".encode()])
        page = pdf.add(
            f"/Type /Page /Parent {pdf.next(1)} /MediaBox {whole} /BleedBox {whole} /TrimBox {trimmed} "
            f"/UserUnit {unit} /Resources << {resources} >> /Contents {contents}"
        )
        pages = pdf.add(f"/Type /Pages /Kids [{page}] /Count 1")
        press = ""
        if spec.profile.space == "CMYK":
            name = ("\ufeff" + spec.profile.name).encode("utf-16-be").hex()
            press = (
                "/OutputIntents [<< /Type /OutputIntent /S /GTS_PDFX /OutputConditionIdentifier (Custom) "
                f"/Info <{name}> /DestOutputProfile {profile} >>]"
            )
        pdf.finish(pdf.add(f"/Type /Catalog /Pages {pages} /Metadata {metadata} {press}"))


def _text(spec: ImageSpec, font: ClusterFont, across: float, down: float) -> str:
    """The operators that set the lines, for pixels of this width and height. They hold codes, never a user's text."""
    operators = ["", "BT /Words 1 Tf /Ink cs"]
    for line, x, y, em, color in spec.lines:
        ink = "3 Tr" if color is None else f"0 Tr {' '.join(f'{value:.5f}' for value in color)} sc"
        place = f"{em * across:.5f} 0 0 {em * down:.5f} {x * across:.4f} {(spec.size[1] - y) * down:.4f} Tm"
        operators.append(f"{ink} {place} <{''.join(f'{code:04x}' for code in font.codes(line))}> Tj")
    return "\n".join([*operators, "ET"])


def _add_font(pdf: _Objects, font: ClusterFont) -> str:
    program, bounds = font.as_truetype()
    name = f"/{font.name}"
    file = pdf.add_stream(f"/Length1 {len(program)} /Filter /FlateDecode", [zlib.compress(program)])
    descriptor = pdf.add(
        f"/Type /FontDescriptor /FontName {name} /Flags 4 /FontBBox {_array(bounds)} /ItalicAngle 0 "
        f"/Ascent 800 /Descent -200 /CapHeight 700 /StemV 80 /FontFile2 {file}"
    )
    glyphs = pdf.add(
        f"/Type /Font /Subtype /CIDFontType2 /BaseFont {name} /FontDescriptor {descriptor} /CIDToGIDMap /Identity "
        f"/CIDSystemInfo << /Registry (Adobe) /Ordering (Identity) /Supplement 0 >> /W [0 {_array(font.widths)}]"
    )
    letters = pdf.add_stream("", [font.to_unicode()])
    return pdf.add(
        f"/Type /Font /Subtype /Type0 /BaseFont {name} /Encoding /Identity-H /DescendantFonts [{glyphs}] "
        f"/ToUnicode {letters}"
    )


def _array(lengths: Iterable[int]) -> str:
    """A font's lengths, in the thousandths of an em that PDF counts in."""
    return f"[{' '.join(f'{1000 * length / UNITS:g}' for length in lengths)}]"
