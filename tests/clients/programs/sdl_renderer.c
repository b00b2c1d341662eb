/* SDL_Renderer on its OpenGL back end: fills, lines, a render target and blended, rotated textures. */
#include <GL/gl.h>
#include <SDL.h>

enum { WIDTH = 400, HEIGHT = 300, TILE = 64 };

static SDL_Texture *make_tile(SDL_Renderer *renderer)
{
    SDL_Texture *tile = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_ARGB8888, SDL_TEXTUREACCESS_TARGET, TILE, TILE);
    SDL_SetRenderTarget(renderer, tile);
    for (int i = 0; i < 16; i++) {
        SDL_SetRenderDrawColor(renderer, 255 - i * 16, i * 16, i % 2 * 255, 128 + i * 8);
        SDL_RenderFillRect(renderer, &(SDL_Rect){i % 4 * 16, i / 4 * 16, 16, 16});
    }
    SDL_SetRenderTarget(renderer, NULL);
    SDL_SetTextureBlendMode(tile, SDL_BLENDMODE_BLEND);
    return tile;
}

int main(int argc, char **argv)
{
    SDL_SetHint(SDL_HINT_RENDER_DRIVER, "opengl");
    SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
    SDL_Window *window;
    SDL_Renderer *renderer;
    if (argc != 2 || SDL_CreateWindowAndRenderer(WIDTH, HEIGHT, 0, &window, &renderer))
        return 1;
    SDL_Log("GL_RENDERER: %s", glGetString(GL_RENDERER));

    SDL_Texture *tile = make_tile(renderer);
    SDL_SetRenderDrawColor(renderer, 20, 30, 60, 255);
    SDL_RenderClear(renderer);
    SDL_SetRenderDrawColor(renderer, 250, 220, 40, 255);
    for (int i = 0; i < 5; i++) {
        SDL_RenderDrawLine(renderer, 10, 10, WIDTH - 10, 20 + i * 15);
        SDL_RenderDrawRect(renderer, &(SDL_Rect){20 + i * 70, 250, 50, 30});
        SDL_RenderCopyEx(renderer, tile, NULL, &(SDL_Rect){20 + i * 65, 110, 100, 100}, i * 17, NULL, SDL_FLIP_NONE);
    }
    SDL_Surface *picture = SDL_CreateRGBSurfaceWithFormat(0, WIDTH, HEIGHT, 24, SDL_PIXELFORMAT_BGR24);
    return SDL_RenderReadPixels(renderer, NULL, SDL_PIXELFORMAT_BGR24, picture->pixels, picture->pitch) ||
           SDL_SaveBMP(picture, argv[1]);
}
