/* For a frame that shows nothing: each hands what an object holds now to --check, under its variable's name. */
#pragma once

#include <epoxy/gl.h>

#ifdef FRAME2C_READER
void check_buffer(GLuint buffer);
void check_texture(GLuint texture, GLenum target, GLint level, GLenum format, GLenum type);
void check_renderbuffer(GLuint renderbuffer, GLenum format, GLenum type);
#else
#define check_buffer(buffer) check_named_buffer(#buffer, buffer)
#define check_texture(texture, ...) check_named_texture(#texture, texture, __VA_ARGS__)
#define check_renderbuffer(renderbuffer, ...) check_named_renderbuffer(#renderbuffer, renderbuffer, __VA_ARGS__)
#endif

void check_named_buffer(const char *name, GLuint buffer);
void check_named_texture(const char *name, GLuint texture, GLenum target, GLint level, GLenum format, GLenum type);
void check_named_renderbuffer(const char *name, GLuint renderbuffer, GLenum format, GLenum type);
