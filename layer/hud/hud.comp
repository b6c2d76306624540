#version 450
// Paints a Canvas, or mends the three regions of an ImageStamp, as raw words of the swapchain's format.

layout(local_size_x = 32) in;

// Constants, because a software driver runs both sides of every branch.
layout(constant_id = 0) const bool kMends = false;
layout(constant_id = 1) const uint kPixelWords = 1;

// Two 16-bit numbers in each.
struct Quad {
  uint corner;
  uint size;
  uint ink_and_glyph;
};

layout(binding = 0, std430) readonly buffer Orders {
  // A dispatch's size, then its first quad.
  uvec4 planes[3];
  uvec2 palette[12 * 16];
  Quad quads[2048];
  uint font[];
};

layout(binding = 1, std430) buffer Regions {
  uint words[];
};

layout(binding = 2, std430) writeonly buffer Canvas {
  uint canvas[];
};

layout(push_constant) uniform Step {
  uint plane;
  uint row_words;
  uint region_words;
  // Of the picture that was last copied into the image.
  uint drawn_width;
  uint drawn_height;
};

const uint kRun = 32;

uvec2 halves(uint word) {
  return uvec2(word & 0xFFFF, word >> 16);
}

uvec2 pixel_at(uint word) {
  uvec2 pixel = uvec2(words[word], 0);
  if (kPixelWords == 2) pixel.y = words[word + 1];
  return pixel;
}

void set_pixel(uint word, uvec2 pixel) {
  words[word] = pixel.x;
  if (kPixelWords == 2) words[word + 1] = pixel.y;
}

void paint(Quad quad) {
  uvec2 corner = halves(quad.corner);
  uvec2 size = halves(quad.size);
  uint ink = halves(quad.ink_and_glyph).x * 16;
  uint glyph = halves(quad.ink_and_glyph).y;
  uvec2 solid = palette[ink + 15];
  uint count = size.x * size.y;
  for (uint i = gl_LocalInvocationIndex; i < count; i += gl_WorkGroupSize.x) {
    uvec2 pixel = solid;
    if (glyph != 0) {
      uint texel = glyph * count + i;
      pixel = palette[ink + (font[texel / 8] >> texel % 8 * 4 & 15)];
    }
    uint row = i / size.x;
    uint word = (corner.y + row) * row_words + (corner.x + i - row * size.x) * kPixelWords;
    canvas[word] = pixel.x;
    if (kPixelWords == 2) canvas[word + 1] = pixel.y;
  }
}

bool still_shows_picture(uint word) {
  return pixel_at(2 * region_words + word) == pixel_at(word);
}

// Where the program has not drawn over the last picture, puts back what lay under it. Most programs redraw
// everything, so only the ends of each run are looked at first.
void mend(uint run) {
  uint runs_in_row = (drawn_width + kRun - 1) / kRun;
  uint row = run / runs_in_row;
  if (row >= drawn_height) return;
  uint x = run % runs_in_row * kRun;
  uint first = row * row_words + x * kPixelWords;
  uint last = first + (min(kRun, drawn_width - x) - 1) * kPixelWords;
  if (!still_shows_picture(first) && !still_shows_picture(last)) return;
  for (uint word = first; word <= last; word += kPixelWords) {
    if (still_shows_picture(word)) set_pixel(2 * region_words + word, pixel_at(region_words + word));
  }
}

void main() {
  if (kMends) {
    mend(gl_GlobalInvocationID.x);
  } else {
    paint(quads[planes[plane].w + gl_WorkGroupID.x]);
  }
}
