// One textured rectangle in perspective, with its corners cut: an image, or a part of a line of text.
PASSED vec4 ink, stain;
PASSED float share;

#ifdef VERTEX
in vec4 corner;  // Of the unit square, and the axis along which its cut moves it.
out vec4 places;  // In the first texture, and in the second.
uniform mat3 plane;  // From the card's own coordinates to homogeneous pixels.
uniform vec4 box, cuts;
uniform vec4 first_map, second_map;  // Scale and offset from the card's coordinates to the texture's.
uniform vec4 tint;  // Linear colour, and opacity.
uniform float blend;  // Images: the second texture's share. Text: how light it is.
uniform float dye;  // 1 where ink takes light away.

void main() {
    vec2 cut = mix(cuts.zw, cuts.yx, corner.y);
    vec2 place = mix(box.xy, box.zw, corner.xy) + (1.0 - 2.0 * corner.xy) * corner.zw * mix(cut.x, cut.y, corner.x);
    places = vec4(place * first_map.xy + first_map.zw, place * second_map.xy + second_map.zw);
    ink = vec4(tint.rgb * (1.0 - 2.0 * dye), 1.0) * tint.a;
    stain = vec4(vec3(dye * tint.a), 0.0);
    share = blend;
    vec3 seen = plane * vec3(place, 1.0);
    gl_Position = to_clip(seen.xy / seen.z) * seen.z;
}

#else
in vec4 places;
out vec4 amount;
uniform sampler2D first, second;

void main() {
    vec4 light = textureLod(first, places.xy, 0.0);
#if TEXT
    // In linear light, pale letters swell and dark ones starve. This restores the weight they were drawn with.
    light = vec4(light.r + (0.5 - share) * 1.6 * light.r * (1.0 - light.r));
#elif MIXED
    light = mix(light, textureLod(second, places.zw, 0.0), share);
#endif
    amount = light * ink + light.a * stain;
}
#endif
