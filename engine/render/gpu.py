"""OpenGL objects and their lifetimes. Nothing is collected by itself, so everything is reused or released here."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence, Sized
from importlib.resources import files
from typing import Any, Literal, NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from pellucid.engine.render.geometry import BLUR_REACH, MIN_VARIANCE, Window
from pellucid.engine.render.texture_cache import TextureCache
from pellucid.engine.shapes.camera import NEAREST

MAX_TEXT_TEXTURES = 384
_FULLSCREEN_TRIANGLE = np.array([(0, 0), (1, 0), (0, 1)], "f4")
_SQUARE = np.array([(-1, -1), (1, -1), (-1, 1), (1, 1)], "f4")
_SHADERS = files(__package__) / "shaders"
_CONSTANTS = {"BLUR_REACH": BLUR_REACH, "MIN_VARIANCE": MIN_VARIANCE, "NEAREST": NEAREST}
DepthTest = Literal["<=", "==", ">=", ">", "1"]
"""How a shape's depth must compare with the buffer's for it to be drawn. "1" always passes."""


class Program:
    """The files of shaders/ that `name` lists, with spaces between, compiled with these `#define`s."""

    def __init__(self, context: moderngl.Context, name: str, defines: dict[str, float]) -> None:
        header = "".join(f"#define {key} {value}\n" for key, value in defines.items())
        source = header + "".join((_SHADERS / f"{part}.glsl").read_text("utf-8") for part in ("common", *name.split()))
        self.compiled = context.program(
            vertex_shader=f"#version 330 core\n#define VERTEX\n{source}", fragment_shader=f"#version 330 core\n{source}"
        )
        members = {name: self.compiled[name] for name in self.compiled}
        self._uniforms = {name: member for name, member in members.items() if isinstance(member, moderngl.Uniform)}
        self._values: dict[str, object] = {}

    def set_window(self, window: Window, **uniforms: float | tuple[float, ...]) -> None:
        """Tell it the window of the target that it draws into, and set other uniforms."""
        self.set_uniforms(origin=window[:2], extent=window[2:], **uniforms)

    def set_uniforms(self, **uniforms: float | tuple[float, ...]) -> None:
        """Send those that have changed, and ignore those that the compiler optimised away."""
        for name, value in uniforms.items():
            if self._values.get(name) != value and name in self._uniforms:
                self._values[name] = self._uniforms[name].value = value


class Mesh:
    """Buffers bound to a program. Meshes are refilled, never remade, since a frame needs dozens."""

    def __init__(self, program: Program, array: moderngl.VertexArray, *buffers: moderngl.Buffer) -> None:
        self.program, self.array, self.buffers = program, array, buffers
        self.kind: Hashable = None

    def fill(self, *contents: NDArray[Any]) -> None:
        """Replace the contents of each buffer."""
        for buffer, content in zip(self.buffers, contents, strict=True):
            buffer.orphan(content.nbytes)
            buffer.write(content)

    def draw_instances(self, count: int, window: Window, gain: float, **uniforms: float | tuple[float, ...]) -> None:
        """Draw its triangle strip so many times into the bound target, which shows `window`."""
        self.program.set_window(window, gain=gain, **uniforms)
        self.array.render(moderngl.TRIANGLE_STRIP, instances=count)


class DataTexture:
    """A texture of 32-bit floats that shaders read unfiltered. It is refilled, and remade only if its size changes."""

    def __init__(self, context: moderngl.Context) -> None:
        self._context = context
        self._texture = context.texture((1, 1), 4, dtype="f4")

    def fill(self, texels: NDArray[Any]) -> None:
        """Replace its contents with height x width x 4 values."""
        height, width, _ = texels.shape
        if self._texture.size != (width, height):
            self.release()
            self._texture = self._context.texture((width, height), 4, dtype="f4")
        self._texture.write(texels)

    def use(self, unit: int) -> None:
        """Bind it to a texture unit."""
        self._texture.use(unit)

    def release(self) -> None:
        """Free it."""
        self._texture.release()


class PixelFormat(NamedTuple):
    """What a render target holds. `dtype` is moderngl's name, and each attachment is a texture of its own."""

    dtype: str
    channels: int
    attachments: int = 1


_LINEAR_LIGHT = PixelFormat("f4", 4)
"""32-bit floats: in 16 bits, thousands of faint layers would each be rounded away."""
DEPTH = PixelFormat("f4", 1, attachments=0)
"""A depth buffer alone, for other targets to be tested against."""


class RenderTarget:
    """A framebuffer that holds one window of the picture. It grows to the largest window that it has held.

    With `depth`, it is tested against that target, and never writes to it. Both must be given the same windows, `depth`
    first.
    """

    def __init__(self, context: moderngl.Context, pixel_format: PixelFormat, depth: "RenderTarget | None") -> None:
        self._context, self._format, self._depth = context, pixel_format, depth
        self._allocate(*(depth.texture.size if depth else (1, 1)))
        self.window = Window(0, 0, 1, 1)

    def set_window(self, window: Window) -> None:
        """Hold this window from now on. Its contents may be lost."""
        self.window = window
        if self._depth:
            # It may have been remade several times since this was last used.
            if self.framebuffer.depth_attachment is not self._depth.texture:
                self.release()
                self._allocate(*self._depth.texture.size)
        elif window.width > self.texture.width or window.height > self.texture.height:
            # With room to spare, or a window that grows a little in each frame would be remade in each.
            width, height = (
                max(-(-side // 64) * 64, current) for side, current in zip(window[2:], self.texture.size, strict=True)
            )
            self.release()
            self._allocate(width, height)

    def use(self, only: Window | None = None) -> None:
        """Bind it for drawing, clipped to `only` if that is given."""
        part = (only or self.window).within(self.window)
        self.framebuffer.use()
        self.framebuffer.viewport = (0, 0, *self.window[2:])
        self.framebuffer.scissor = self._local(part)

    def clear(self, color: tuple[float, float, float, float] = (0, 0, 0, 0), only: Window | None = None) -> None:
        """Fill it, or `only` a part, with a colour."""
        part = (only or self.window).within(self.window)
        if not part.empty:
            self.framebuffer.clear(*color, viewport=self._local(part))

    def bind_texture(self, unit: int, *, smooth: bool) -> None:
        """Let shaders read it, interpolated or pixel by pixel. In software, `texelFetch` is slower than either."""
        if self.texture.filter != (wanted := (moderngl.LINEAR if smooth else moderngl.NEAREST,) * 2):
            self.texture.filter = wanted
        self.texture.use(unit)

    def copy_from(self, source: "RenderTarget") -> None:
        """Take all pixels of a target that holds the same window. In software it is ten times as fast as a shader."""
        self.framebuffer.use()
        self.framebuffer.scissor = (0, 0, self.texture.width, self.texture.height)
        self._context.copy_framebuffer(self.framebuffer, source.framebuffer)

    def release(self) -> None:
        """Free its framebuffer and textures."""
        self.framebuffer.release()
        for attachment in self._attachments:
            attachment.release()

    def _local(self, part: Window) -> tuple[int, int, int, int]:
        return (0, 0, 0, 0) if part.empty else (part.x - self.window.x, part.y - self.window.y, *part[2:])

    def _allocate(self, width: int, height: int) -> None:
        dtype, channels, attachments = self._format
        colors = [self._context.texture((width, height), channels, dtype=dtype) for _ in range(attachments)]
        self._attachments = colors or [self._context.depth_texture((width, height))]
        self.texture: moderngl.Texture = self._attachments[0]
        self.texture.repeat_x = self.texture.repeat_y = False
        if colors:
            self.framebuffer = self._context.framebuffer(colors, self._depth.texture if self._depth else None)
            self.framebuffer.depth_mask = False
            if self._depth:
                # What a mask keeps out may still be read, with no weight, so it must not be a NaN.
                self.framebuffer.clear()
        else:
            self.framebuffer = self._context.framebuffer(depth_attachment=self.texture)


class Gpu:
    """The owner of all OpenGL objects of one renderer. It makes each on first use."""

    def __init__(self, context: moderngl.Context) -> None:
        self.context = context
        self.rehearsing = False
        """While it is true, draws reach a single pixel. The driver still compiles all that they need."""
        self._programs: dict[Hashable, Program] = {}
        self._constants: dict[Hashable, moderngl.Buffer] = {}
        self._free_meshes: defaultdict[Hashable, list[Mesh]] = defaultdict(list)
        self._meshes: list[Mesh] = []
        self.image_cache = TextureCache(context, 8192, 640 * 2**20)
        self.text_cache = TextureCache(context, MAX_TEXT_TEXTURES, 128 * 2**20)
        self._targets: dict[Hashable, RenderTarget] = {}
        self._data_textures: dict[Hashable, DataTexture] = {}
        self._strips: dict[Program, moderngl.VertexArray] = {}

    @property
    def live_objects(self) -> int:
        """How many programs, buffers, meshes, textures and targets it holds."""
        kinds: tuple[Sized, ...] = (
            self._programs,
            self._constants,
            self._meshes,
            self.image_cache,
            self.text_cache,
            self._targets,
            self._data_textures,
            self._strips,
        )
        return sum(map(len, kinds))

    def program(self, name: str, **defines: float) -> Program:
        """The shader of this name, compiled once for each set of `defines`."""
        key = (name, *defines.items())
        if key not in self._programs:
            self._programs[key] = Program(self.context, name, _CONSTANTS | defines)
        return self._programs[key]

    def blend(self, functions: tuple[int, int] | None, depth_test: DepthTest | None = None) -> None:
        """Set the source and destination factors, and the depth test. With no factors, what is drawn replaces."""
        self.context.enable_only(moderngl.BLEND * bool(functions) | moderngl.DEPTH_TEST * bool(depth_test))
        if depth_test:
            self.context.depth_func = depth_test
        if functions:
            self.context.blend_func = functions

    def constant(self, key: Hashable, make: Callable[[], NDArray[Any]]) -> moderngl.Buffer:
        """A vertex buffer that never changes, filled by `make` on first use."""
        if key not in self._constants:
            self._constants[key] = self.context.buffer(make())
        return self._constants[key]

    def draw_strip(self, program: Program, name: str, corners: NDArray[Any]) -> None:
        """Draw a fixed triangle strip. A program must always be given the same one."""
        if program not in self._strips:
            layout = [(self.constant(name, lambda: corners), f"{corners.shape[1]}f", "corner")]
            self._strips[program] = self.context.vertex_array(program.compiled, layout)
        self._strips[program].render(moderngl.TRIANGLE_STRIP)

    def draw_fullscreen(self, program: Program) -> None:
        """Run a program on every pixel of the bound target."""
        self.draw_strip(program, "fullscreen", _FULLSCREEN_TRIANGLE)

    def borrow_mesh(self, kind: Hashable, make: Callable[[], Mesh]) -> Mesh:
        """A free mesh of this kind, or else a new one. It is the caller's until `return_mesh`."""
        if not self._free_meshes[kind]:
            self._meshes.append(make())
            self._meshes[-1].kind = kind
            return self._meshes[-1]
        return self._free_meshes[kind].pop()

    def instanced_quads(self, program: Program, attributes: Sequence[str]) -> Mesh:
        """A new mesh of one square, whose instances each have these attributes of four floats."""
        corners, instances = self.constant("square", lambda: _SQUARE), self.context.buffer(reserve=64, dynamic=True)
        layout = [(corners, "2f", "corner"), (instances, " ".join(["4f"] * len(attributes)) + "/i", *attributes)]
        return Mesh(program, self.context.vertex_array(program.compiled, layout), instances)

    def return_mesh(self, mesh: Mesh) -> None:
        """Let a borrowed mesh be used again."""
        self._free_meshes[mesh.kind].append(mesh)

    def data_texture(self, key: Hashable) -> DataTexture:
        """The texture of floats kept under `key`."""
        if key not in self._data_textures:
            self._data_textures[key] = DataTexture(self.context)
        return self._data_textures[key]

    def target(
        self,
        key: Hashable,
        window: Window,
        pixel_format: PixelFormat = _LINEAR_LIGHT,
        *,
        depth: RenderTarget | None = None,
    ) -> RenderTarget:
        """The render target kept under `key`, set to hold this window."""
        key = key, pixel_format
        if key not in self._targets:
            self._targets[key] = RenderTarget(self.context, pixel_format, depth)
        self._targets[key].set_window(window)
        return self._targets[key]

    def release(self) -> None:
        """Free everything."""
        owned: Any
        for owned in (
            *self._strips.values(),
            *(part for mesh in self._meshes for part in (mesh.array, *mesh.buffers)),
            *(program.compiled for program in self._programs.values()),
            self.image_cache,
            self.text_cache,
            *self._constants.values(),
            *self._targets.values(),
            *self._data_textures.values(),
        ):
            owned.release()
