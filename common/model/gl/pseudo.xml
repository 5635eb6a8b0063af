<?xml version="1.0" encoding="UTF-8"?>
<!-- Calls that OpenGL has no command for. The hook records them, and playback_harness/gl/ defines them. -->
<registry>
    <types>
        <type category="handle" name="ReplayWindow" class="window"/>
        <type category="handle" name="ReplayContext" class="context"/>
        <type category="enum" name="ContextProfile"/>
        <type category="struct" name="WindowInfo">
            <member><type>int</type> <name>width</name></member>
            <member><type>int</type> <name>height</name></member>
            <member><type>int</type> <name>red_bits</name></member>
            <member><type>int</type> <name>green_bits</name></member>
            <member><type>int</type> <name>blue_bits</name></member>
            <member><type>int</type> <name>alpha_bits</name></member>
            <member><type>int</type> <name>depth_bits</name></member>
            <member><type>int</type> <name>stencil_bits</name></member>
            <member><type>int</type> <name>accum_bits</name></member>
            <member><type>int</type> <name>samples</name></member>
            <member><type>bool</type> <name>srgb</name></member>
            <member><type>bool</type> <name>single_buffered</name></member>
            <member><type>bool</type> <name>offscreen</name></member>
            <member><type>bool</type> <name>stays_linear</name></member>
        </type>
        <type category="struct" name="MemberLayout">
            <member len="null-terminated">const <type>char</type> *<name>name</name></member>
            <member><type>int</type> <name>offset</name></member>
            <member><type>int</type> <name>count</name></member>
            <member><type>int</type> <name>stride</name></member>
            <member><type>int</type> <name>matrix_stride</name></member>
            <member><type>int</type> <name>outer_count</name></member>
            <member><type>int</type> <name>outer_stride</name></member>
        </type>
        <type category="struct" name="ContextInfo">
            <member><type>ContextProfile</type> <name>profile</name></member>
            <member><type>int</type> <name>major</name></member>
            <member><type>int</type> <name>minor</name></member>
            <member><type>bool</type> <name>forward_compatible</name></member>
            <member><type>bool</type> <name>robust</name></member>
            <member><type>ReplayContext</type> <name>share</name></member>
        </type>
    </types>
    <enums name="ContextProfile" type="enum">
        <enum value="1" name="PROFILE_COMPATIBILITY"/>
        <enum value="2" name="PROFILE_CORE"/>
        <enum value="3" name="PROFILE_ES"/>
    </enums>
    <commands>
        <command>
            <proto>void <name>cannot_replay</name></proto>
            <param len="null-terminated">const <type>char</type> *<name>reason</name></param>
        </command>
        <command>
            <proto><type>ReplayWindow</type> <name>create_window</name></proto>
            <param>const <type>WindowInfo</type> *<name>info</name></param>
        </command>
        <command>
            <proto>void <name>resize_window</name></proto>
            <param><type>ReplayWindow</type> <name>window</name></param>
            <param><type>int</type> <name>width</name></param>
            <param><type>int</type> <name>height</name></param>
        </command>
        <command>
            <proto>void <name>destroy_window</name></proto>
            <param><type>ReplayWindow</type> <name>window</name></param>
        </command>
        <command>
            <proto><type>ReplayContext</type> <name>create_context</name></proto>
            <param>const <type>ContextInfo</type> *<name>info</name></param>
        </command>
        <command>
            <proto>void <name>destroy_context</name></proto>
            <param><type>ReplayContext</type> <name>context</name></param>
        </command>
        <command comment="The windows are null for a context with no surface.">
            <proto>void <name>make_current</name></proto>
            <param><type>ReplayContext</type> <name>context</name></param>
            <param><type>ReplayWindow</type> <name>draw</name></param>
            <param><type>ReplayWindow</type> <name>read</name></param>
        </command>
        <command>
            <proto>void <name>present</name></proto>
            <param><type>ReplayWindow</type> <name>window</name></param>
        </command>
        <command comment="Stops with a message unless the current context has one of these, parted by spaces.">
            <proto>void <name>require</name></proto>
            <param len="null-terminated">const <type>char</type> *<name>versions_or_extensions</name></param>
        </command>
        <command comment="The hook gives the driver's own limit, and the serializer what the frame needs.">
            <proto>void <name>require_limit</name></proto>
            <param group="GetPName"><type>GLenum</type> <name>limit</name></param>
            <param><type>GLint</type> <name>least</name></param>
        </command>
        <command comment="The program's driver could read the read framebuffer in this format, as ES need not.">
            <proto>void <name>require_read_format</name></proto>
            <param group="PixelFormat"><type>GLenum</type> <name>format</name></param>
            <param group="PixelType"><type>GLenum</type> <name>type</name></param>
        </command>
        <command comment="The next compile or link failed for the program too.">
            <proto>void <name>allow_failure</name></proto>
        </command>
        <command comment="The pipeline was valid for the program.">
            <proto>void <name>check_pipeline</name></proto>
            <param class="program_pipeline"><type>GLuint</type> <name>pipeline</name></param>
        </command>
        <command comment="These two say what a link chose, which the frame's buffers and calls take for granted.">
            <proto>void <name>block_layout</name></proto>
            <param class="program"><type>GLuint</type> <name>program</name></param>
            <param group="ProgramInterface"><type>GLenum</type> <name>interface</name></param>
            <param len="null-terminated">const <type>char</type> *<name>name</name></param>
            <param><type>int</type> <name>count</name></param>
            <param len="count">const <type>MemberLayout</type> *<name>members</name></param>
        </command>
        <command>
            <proto>void <name>subroutine_location</name></proto>
            <param class="program"><type>GLuint</type> <name>program</name></param>
            <param group="ShaderType"><type>GLenum</type> <name>stage</name></param>
            <param len="null-terminated">const <type>char</type> *<name>name</name></param>
            <param><type>GLint</type> <name>location</name></param>
        </command>
        <command comment="In the spool only: bits for a link's generic attributes, for those that continue a matrix or array, and for the numbers of its built-in ones.">
            <proto>void <name>attributes_are</name></proto>
            <param class="program"><type>GLuint</type> <name>program</name></param>
            <param><type>uint32_t</type> <name>active</name></param>
            <param><type>uint32_t</type> <name>joined</name></param>
            <param><type>uint32_t</type> <name>reserved</name></param>
        </command>
        <command comment="These four make and end EGL images.">
            <proto><type>GLeglImageOES</type> <name>image_of_texture</name></proto>
            <param class="texture"><type>GLuint</type> <name>texture</name></param>
            <param group="TextureTarget"><type>GLenum</type> <name>target</name></param>
            <param><type>GLint</type> <name>level</name></param>
            <param><type>GLint</type> <name>layer</name></param>
        </command>
        <command>
            <proto><type>GLeglImageOES</type> <name>image_of_renderbuffer</name></proto>
            <param class="renderbuffer"><type>GLuint</type> <name>renderbuffer</name></param>
        </command>
        <command>
            <proto><type>GLeglImageOES</type> <name>load_image</name></proto>
            <param><type>GLsizei</type> <name>width</name></param>
            <param><type>GLsizei</type> <name>height</name></param>
            <param group="PixelType"><type>GLenum</type> <name>type</name></param>
            <param>const void *<name>texels</name></param>
        </command>
        <command>
            <proto>void <name>destroy_image</name></proto>
            <param><type>GLeglImageOES</type> <name>image</name></param>
        </command>
        <command comment="In the spool only: the owner is a sibling of the EGL image of that number. It names the image too if it cannot do without it. It has more if the image is only a part of it.">
            <proto>void <name>shares_image</name></proto>
            <param><type>GLuint</type> <name>number</name></param>
            <param><type>GLeglImageOES</type> <name>image</name></param>
            <param group="TextureTarget"><type>GLenum</type> <name>target</name></param>
            <param><type>GLint</type> <name>level</name></param>
            <param><type>GLint</type> <name>layer</name></param>
            <param><type>bool</type> <name>is_source</name></param>
            <param><type>bool</type> <name>has_more</name></param>
            <param><type>bool</type> <name>is_immutable</name></param>
            <param><type>bool</type> <name>is_respecified</name></param>
        </command>
        <command comment="In the spool only: whether GL_FRAMEBUFFER_SRGB was seen to act on the window.">
            <proto>void <name>window_encodes</name></proto>
            <param><type>ReplayWindow</type> <name>window</name></param>
            <param><type>bool</type> <name>srgb</name></param>
        </command>
        <command comment="Puts the current context where the set-up's uploads expect it: no pixel buffers bound, pixel store and transfer at their defaults, texture unit 0 active.">
            <proto>void <name>reset_transfer_state</name></proto>
        </command>
        <command comment="The mapping is the pointer that glMapBuffer or one of its kin returned, and the offset counts from it.">
            <proto>void <name>write_mapped</name></proto>
            <param class="mapping">void *<name>mapping</name></param>
            <param><type>size_t</type> <name>offset</name></param>
            <param><type>size_t</type> <name>size</name></param>
            <param len="size">const void *<name>data</name></param>
        </command>
        <command comment="The buffer is GL_BACK, GL_DEPTH or GL_STENCIL. playback_harness/gl/restore.h describes the texels.">
            <proto>void <name>restore_window</name></proto>
            <param><type>ReplayWindow</type> <name>window</name></param>
            <param><type>GLenum</type> <name>buffer</name></param>
            <param><type>GLsizei</type> <name>samples</name></param>
            <param group="PixelType"><type>GLenum</type> <name>type</name></param>
            <param>const void *<name>texels</name></param>
        </command>
        <command comment="The buffer is GL_COLOR, GL_DEPTH or GL_STENCIL.">
            <proto>void <name>restore_renderbuffer</name></proto>
            <param><type>GLuint</type> <name>renderbuffer</name></param>
            <param><type>GLenum</type> <name>buffer</name></param>
            <param><type>GLsizei</type> <name>width</name></param>
            <param><type>GLsizei</type> <name>height</name></param>
            <param><type>GLsizei</type> <name>samples</name></param>
            <param group="PixelType"><type>GLenum</type> <name>type</name></param>
            <param>const void *<name>texels</name></param>
        </command>
        <command comment="For a multisample texture. The layer is -1 if it is no array.">
            <proto>void <name>restore_texture</name></proto>
            <param><type>GLuint</type> <name>texture</name></param>
            <param><type>GLint</type> <name>layer</name></param>
            <param><type>GLenum</type> <name>buffer</name></param>
            <param><type>GLsizei</type> <name>width</name></param>
            <param><type>GLsizei</type> <name>height</name></param>
            <param><type>GLsizei</type> <name>samples</name></param>
            <param group="PixelType"><type>GLenum</type> <name>type</name></param>
            <param>const void *<name>texels</name></param>
        </command>
        <command comment="Gives the current context an accumulation buffer. playback_harness/gl/accumulation.h describes it.">
            <proto>void <name>restore_accumulation</name></proto>
            <param><type>GLsizei</type> <name>width</name></param>
            <param><type>GLsizei</type> <name>height</name></param>
            <param><type>bool</type> <name>srgb</name></param>
            <param>const void *<name>texels</name></param>
        </command>
        <command comment="Gives a query its result, by drawing that many samples or primitives.">
            <proto>void <name>restore_query</name></proto>
            <param class="query"><type>GLuint</type> <name>query</name></param>
            <param group="QueryTarget"><type>GLenum</type> <name>target</name></param>
            <param><type>GLuint</type> <name>count</name></param>
        </command>
        <command comment="Ends whatever is under way in the current context, and empties its stacks.">
            <proto>void <name>unwind_context</name></proto>
        </command>
        <command comment="Has the driver work out what kind of matrix was just loaded as the modelview.">
            <proto>void <name>classify_modelview</name></proto>
        </command>
        <command comment="Gives their initial values to the raster position and to what glWindowPos makes one from.">
            <proto>void <name>reset_raster_position</name></proto>
        </command>
        <command comment="These two set all of an assembly target's parameters to zero.">
            <proto>void <name>clear_local_parameters</name></proto>
            <param group="ProgramTarget"><type>GLenum</type> <name>target</name></param>
        </command>
        <command>
            <proto>void <name>clear_environment_parameters</name></proto>
            <param group="ProgramTarget"><type>GLenum</type> <name>target</name></param>
        </command>
        <command comment="These two give the context room for what selection or feedback mode writes.">
            <proto>void <name>give_select_buffer</name></proto>
            <param><type>GLsizei</type> <name>size</name></param>
        </command>
        <command>
            <proto>void <name>give_feedback_buffer</name></proto>
            <param><type>GLsizei</type> <name>size</name></param>
            <param group="FeedbackType"><type>GLenum</type> <name>type</name></param>
        </command>
        <command comment="In the spool only: the call before has replaced these buffers of a renderbuffer, or of level 0.">
            <proto>void <name>image_cleared</name></proto>
            <param class="texture"><type>GLuint</type> <name>texture</name></param>
            <param class="renderbuffer"><type>GLuint</type> <name>renderbuffer</name></param>
            <param group="ClearBufferMask"><type>GLbitfield</type> <name>mask</name></param>
        </command>
        <command comment="In the spool only: these bytes of the buffer's snapshot are kept only if they are needed.">
            <proto>void <name>contents_followed</name></proto>
            <param class="buffer"><type>GLuint</type> <name>buffer</name></param>
            <param><type>GLuint64</type> <name>id</name></param>
            <param><type>GLuint64</type> <name>offset</name></param>
            <param><type>GLuint64</type> <name>size</name></param>
        </command>
        <command comment="In the spool only: the next call reads these of those bytes.">
            <proto>void <name>contents_needed</name></proto>
            <param><type>GLuint64</type> <name>id</name></param>
            <param><type>GLuint64</type> <name>offset</name></param>
            <param><type>GLuint64</type> <name>size</name></param>
        </command>
        <command comment="In the spool only: the program that was just linked has this sampler, image or block.">
            <proto>void <name>program_reads</name></proto>
            <param class="program"><type>GLuint</type> <name>program</name></param>
            <param><type>GLenum</type> <name>target</name></param>
            <param><type>GLint</type> <name>index</name></param>
            <param><type>GLint</type> <name>later_elements</name></param>
            <param><type>GLuint</type> <name>point</name></param>
        </command>
        <command comment="In the spool only: those were all. There is a bit for each generic attribute that it may read.">
            <proto>void <name>program_reads_no_more</name></proto>
            <param class="program"><type>GLuint</type> <name>program</name></param>
            <param><type>GLboolean</type> <name>has_fragment_shader</name></param>
            <param><type>GLuint</type> <name>attributes</name></param>
        </command>
        <command comment="In the spool only: the context's calls between these two read one object a second time.">
            <proto>void <name>late_begin</name></proto>
        </command>
        <command>
            <proto>void <name>late_end</name></proto>
            <param><type>GLboolean</type> <name>is_written</name></param>
        </command>
        <command comment="In the spool only: a warning that holds if the frame can reach the owner.">
            <proto>void <name>not_captured</name></proto>
            <param><type>uint32_t</type> <name>code</name></param>
            <param len="null-terminated">const <type>char</type> *<name>message</name></param>
        </command>
        <command comment="These three hand an object's contents to the replay's check, where the frame shows nothing.">
            <proto>void <name>check_buffer</name></proto>
            <param class="buffer"><type>GLuint</type> <name>buffer</name></param>
        </command>
        <command>
            <proto>void <name>check_texture</name></proto>
            <param class="texture"><type>GLuint</type> <name>texture</name></param>
            <param group="TextureTarget"><type>GLenum</type> <name>target</name></param>
            <param><type>GLint</type> <name>level</name></param>
            <param group="PixelFormat"><type>GLenum</type> <name>format</name></param>
            <param group="PixelType"><type>GLenum</type> <name>type</name></param>
        </command>
        <command>
            <proto>void <name>check_renderbuffer</name></proto>
            <param class="renderbuffer"><type>GLuint</type> <name>renderbuffer</name></param>
            <param group="PixelFormat"><type>GLenum</type> <name>format</name></param>
            <param group="PixelType"><type>GLenum</type> <name>type</name></param>
        </command>
        <command comment="In the spool only: what the context's last check found.">
            <proto>void <name>result_is</name></proto>
            <param><type>GLuint64</type> <name>size</name></param>
            <param><type>GLuint64</type> <name>checksum</name></param>
        </command>
        <command comment="In the spool only: a present, if the frame has drawn to the window.">
            <proto>void <name>check_window</name></proto>
            <param><type>ReplayWindow</type> <name>window</name></param>
        </command>
    </commands>
</registry>
