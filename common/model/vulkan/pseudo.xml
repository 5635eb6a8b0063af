<?xml version="1.0" encoding="UTF-8"?>
<!-- Calls that Vulkan has no command for. playback_harness/vulkan/replay.h says what each does. -->
<registry>
    <types>
        <type category="handle" name="SharedMemory" class="SharedMemory"/>
        <type category="handle" name="ShaderTable" class="ShaderTable"/>
        <type category="handle" name="LinkedShaders" class="LinkedShaders"/>
        <type category="struct" name="GeometryRoom">
            <member><type>VkGeometryTypeKHR</type> <name>geometryType</name></member>
            <member><type>VkGeometryFlagsKHR</type> <name>flags</name></member>
            <member><type>uint32_t</type> <name>primitiveCount</name></member>
            <member><type>VkFormat</type> <name>vertexFormat</name></member>
            <member><type>uint32_t</type> <name>maxVertex</name></member>
            <member><type>VkIndexType</type> <name>indexType</name></member>
            <member><type>VkBool32</type> <name>hasTransform</name></member>
        </type>
        <type category="struct" name="StructureRoom">
            <member><type>VkAccelerationStructureTypeKHR</type> <name>type</name></member>
            <member><type>VkBuildAccelerationStructureFlagsKHR</type> <name>flags</name></member>
            <member><type>uint32_t</type> <name>geometryCount</name></member>
            <member len="geometryCount">const <type>GeometryRoom</type> *<name>pGeometries</name></member>
        </type>
        <type category="struct" name="StructureInstance">
            <member><type>float</type> <name>transform</name>[12]</member>
            <member><type>uint32_t</type> <name>customIndex</name></member>
            <member><type>uint32_t</type> <name>mask</name></member>
            <member><type>uint32_t</type> <name>recordOffset</name></member>
            <member><type>VkGeometryInstanceFlagsKHR</type> <name>flags</name></member>
            <member><type>VkAccelerationStructureKHR</type> <name>structure</name></member>
        </type>
    </types>
    <commands>
        <command>
            <proto>void <name>cannot_replay</name></proto>
            <param len="null-terminated">const <type>char</type> *<name>reason</name></param>
        </command>
        <!-- Device and queues -->
        <command>
            <proto><type>VkDevice</type> <name>create_device</name></proto>
            <param><type>uint32_t</type> <name>major</name></param>
            <param><type>uint32_t</type> <name>minor</name></param>
            <param>const <type>VkDeviceCreateInfo</type> *<name>info</name></param>
        </command>
        <command>
            <proto>void <name>require_extension</name></proto>
            <param><type>VkDevice</type> <name>device</name></param>
            <param len="null-terminated">const <type>char</type> *<name>names</name></param>
        </command>
        <command>
            <proto><type>VkQueue</type> <name>get_queue</name></proto>
            <param><type>VkDevice</type> <name>device</name></param>
        </command>
        <command>
            <proto><type>VkCommandBuffer</type> <name>allocate_command_buffer</name></proto>
            <param><type>VkDevice</type> <name>device</name></param>
        </command>
        <command>
            <proto><type>VkDescriptorSet</type> <name>allocate_descriptor_set</name></proto>
            <param><type>VkDescriptorSetLayout</type> <name>layout</name></param>
            <param><type>uint32_t</type> <name>variable_count</name></param>
        </command>
        <command>
            <proto>void <name>free_descriptor_set</name></proto>
            <param><type>VkDescriptorSet</type> <name>set</name></param>
        </command>
        <command>
            <proto>void <name>repeat_descriptor</name></proto>
            <param><type>VkDevice</type> <name>device</name></param>
            <param><type>uint32_t</type> <name>count</name></param>
            <param>const <type>VkWriteDescriptorSet</type> *<name>pDescriptorWrites</name></param>
        </command>
        <!-- Descriptor buffers; the note is in the spool only -->
        <command>
            <proto><type>VkDescriptorSet</type> <name>place_descriptor_set</name></proto>
            <param><type>VkDescriptorSetLayout</type> <name>layout</name></param>
            <param><type>uint32_t</type> <name>variable_count</name></param>
        </command>
        <command>
            <proto><type>VkDescriptorSet</type> <name>duplicate_descriptor_set</name></proto>
            <param><type>VkDescriptorSet</type> <name>original</name></param>
        </command>
        <command>
            <proto>void <name>write_descriptors</name></proto>
            <param><type>VkDevice</type> <name>device</name></param>
            <param><type>uint32_t</type> <name>descriptorWriteCount</name></param>
            <param len="descriptorWriteCount">const <type>VkWriteDescriptorSet</type> *<name>pDescriptorWrites</name></param>
        </command>
        <command>
            <proto><type>uint32_t</type> <name>descriptor_buffer_count</name></proto>
            <param><type>VkDevice</type> <name>device</name></param>
        </command>
        <command>
            <proto>const <type>VkDescriptorBufferBindingInfoEXT</type> *<name>descriptor_buffers</name></proto>
            <param><type>VkDevice</type> <name>device</name></param>
        </command>
        <command>
            <proto><type>uint32_t</type> <name>placed_buffer</name></proto>
            <param><type>VkDescriptorSet</type> <name>set</name></param>
        </command>
        <command>
            <proto><type>VkDeviceSize</type> <name>placed_offset</name></proto>
            <param><type>VkDescriptorSet</type> <name>set</name></param>
        </command>
        <command>
            <proto>void <name>note_placed_sets</name></proto>
            <param><type>uint32_t</type> <name>count</name></param>
            <param len="count">const <type>VkDescriptorSet</type> *<name>sets</name></param>
        </command>
        <!-- Generated traces; the notes are in the spool only -->
        <command>
            <proto>void <name>write_trace_regions</name></proto>
            <param><type>VkCommandBuffer</type> <name>commandBuffer</name></param>
            <param><type>VkBuffer</type> <name>buffer</name></param>
            <param><type>VkDeviceSize</type> <name>offset</name></param>
            <param>const <type>VkStridedDeviceAddressRegionKHR</type> *<name>pRaygenShaderBindingTable</name></param>
            <param>const <type>VkStridedDeviceAddressRegionKHR</type> *<name>pMissShaderBindingTable</name></param>
            <param>const <type>VkStridedDeviceAddressRegionKHR</type> *<name>pHitShaderBindingTable</name></param>
            <param>const <type>VkStridedDeviceAddressRegionKHR</type> *<name>pCallableShaderBindingTable</name></param>
        </command>
        <command>
            <proto>void <name>note_generated_traces</name></proto>
            <param><type>VkBuffer</type> <name>buffer</name></param>
            <param><type>VkDeviceSize</type> <name>offset</name></param>
            <param><type>uint32_t</type> <name>stride</name></param>
            <param><type>uint32_t</type> <name>count</name></param>
        </command>
        <!-- Shader objects -->
        <command needs="VkShaderEXT">
            <proto><type>LinkedShaders</type> <name>link_shaders</name></proto>
            <param><type>VkDevice</type> <name>device</name></param>
            <param><type>uint32_t</type> <name>count</name></param>
            <param len="count">const <type>VkShaderCreateInfoEXT</type> *<name>pCreateInfos</name></param>
        </command>
        <command needs="VkShaderEXT">
            <proto><type>VkShaderEXT</type> <name>linked_shader</name></proto>
            <param><type>VkDevice</type> <name>device</name></param>
            <param><type>LinkedShaders</type> <name>linked</name></param>
            <param><type>VkShaderStageFlagBits</type> <name>stage</name></param>
        </command>
        <command>
            <proto>void <name>free_linked_shaders</name></proto>
            <param><type>LinkedShaders</type> <name>linked</name></param>
        </command>
        <!-- Memory -->
        <command>
            <proto>void <name>bind_buffer_memory</name></proto>
            <param><type>VkBuffer</type> <name>buffer</name></param>
            <param><type>VkMemoryPropertyFlags</type> <name>properties</name></param>
        </command>
        <command>
            <proto>void <name>bind_image_memory</name></proto>
            <param><type>VkImage</type> <name>image</name></param>
            <param><type>VkMemoryPropertyFlags</type> <name>properties</name></param>
        </command>
        <command>
            <proto><type>SharedMemory</type> <name>create_shared_memory</name></proto>
            <param><type>VkDeviceSize</type> <name>size</name></param>
            <param><type>VkMemoryPropertyFlags</type> <name>properties</name></param>
        </command>
        <command>
            <proto>void <name>bind_buffer_at</name></proto>
            <param><type>VkBuffer</type> <name>buffer</name></param>
            <param><type>SharedMemory</type> <name>memory</name></param>
            <param><type>VkDeviceSize</type> <name>offset</name></param>
        </command>
        <command>
            <proto>void <name>bind_image_at</name></proto>
            <param><type>VkImage</type> <name>image</name></param>
            <param><type>SharedMemory</type> <name>memory</name></param>
            <param><type>VkDeviceSize</type> <name>offset</name></param>
        </command>
        <command>
            <proto>void <name>write_buffer</name></proto>
            <param><type>VkBuffer</type> <name>buffer</name></param>
            <param><type>VkDeviceSize</type> <name>offset</name></param>
            <param><type>size_t</type> <name>size</name></param>
            <param len="size">const void *<name>data</name></param>
        </command>
        <command>
            <proto>void <name>write_image</name></proto>
            <param><type>VkImage</type> <name>image</name></param>
            <param><type>uint32_t</type> <name>level</name></param>
            <param><type>uint32_t</type> <name>layer</name></param>
            <param><type>uint32_t</type> <name>rows</name></param>
            <param><type>size_t</type> <name>size</name></param>
            <param len="size">const void *<name>data</name></param>
        </command>
        <command>
            <proto>void <name>write_image_plane</name></proto>
            <param><type>VkImage</type> <name>image</name></param>
            <param><type>VkImageAspectFlagBits</type> <name>aspect</name></param>
            <param><type>uint32_t</type> <name>level</name></param>
            <param><type>uint32_t</type> <name>layer</name></param>
            <param><type>uint32_t</type> <name>rows</name></param>
            <param><type>size_t</type> <name>size</name></param>
            <param len="size">const void *<name>data</name></param>
        </command>
        <command>
            <proto><type>VkDeviceAddress</type> <name>address_of</name></proto>
            <param><type>VkBuffer</type> <name>buffer</name></param>
            <param><type>VkDeviceSize</type> <name>offset</name></param>
        </command>
        <command>
            <proto>void <name>map_address</name></proto>
            <param><type>VkBuffer</type> <name>buffer</name></param>
            <param><type>VkDeviceAddress</type> <name>captured</name></param>
        </command>
        <command>
            <proto>const void *<name>relocated</name></proto>
            <param><type>size_t</type> <name>size</name></param>
            <param len="size">const void *<name>data</name></param>
        </command>
        <command>
            <proto>const void *<name>relocated_packed</name></proto>
            <param><type>size_t</type> <name>size</name></param>
            <param len="size">const void *<name>data</name></param>
        </command>
        <!-- Sparse resources -->
        <command>
            <proto>void <name>bind_buffer_pages</name></proto>
            <param><type>VkBuffer</type> <name>buffer</name></param>
            <param><type>VkDeviceSize</type> <name>offset</name></param>
            <param><type>VkDeviceSize</type> <name>size</name></param>
            <param><type>SharedMemory</type> <name>memory</name></param>
            <param><type>VkDeviceSize</type> <name>memory_offset</name></param>
        </command>
        <command>
            <proto>void <name>unbind_buffer_pages</name></proto>
            <param><type>VkBuffer</type> <name>buffer</name></param>
            <param><type>VkDeviceSize</type> <name>offset</name></param>
            <param><type>VkDeviceSize</type> <name>size</name></param>
        </command>
        <command>
            <proto>void <name>unbind_buffer</name></proto>
            <param><type>VkBuffer</type> <name>buffer</name></param>
        </command>
        <command>
            <proto>void <name>bind_image_tiles</name></proto>
            <param><type>VkImage</type> <name>image</name></param>
            <param>const <type>VkSparseImageMemoryBind</type> *<name>tiles</name></param>
            <param><type>SharedMemory</type> <name>memory</name></param>
        </command>
        <command>
            <proto>void <name>unbind_image_tiles</name></proto>
            <param><type>VkImage</type> <name>image</name></param>
            <param>const <type>VkSparseImageMemoryBind</type> *<name>tiles</name></param>
        </command>
        <command>
            <proto>void <name>bind_image_levels</name></proto>
            <param><type>VkImage</type> <name>image</name></param>
            <param>const <type>VkImageSubresource</type> *<name>first</name></param>
        </command>
        <command>
            <proto>void <name>unbind_image_levels</name></proto>
            <param><type>VkImage</type> <name>image</name></param>
            <param>const <type>VkImageSubresource</type> *<name>first</name></param>
        </command>
        <command>
            <proto>void <name>bind_whole_image</name></proto>
            <param><type>VkImage</type> <name>image</name></param>
        </command>
        <command>
            <proto>void <name>unbind_image</name></proto>
            <param><type>VkImage</type> <name>image</name></param>
        </command>
        <!-- Contents and state -->
        <command>
            <proto>void <name>upload_image_region</name></proto>
            <param><type>VkImage</type> <name>image</name></param>
            <param>const <type>VkBufferImageCopy</type> *<name>region</name></param>
            <param><type>size_t</type> <name>size</name></param>
            <param len="size">const void *<name>data</name></param>
        </command>
        <command>
            <proto>void <name>upload_buffer</name></proto>
            <param><type>VkBuffer</type> <name>buffer</name></param>
            <param><type>size_t</type> <name>size</name></param>
            <param len="size">const void *<name>data</name></param>
        </command>
        <command>
            <proto>void <name>upload_buffer_range</name></proto>
            <param><type>VkBuffer</type> <name>buffer</name></param>
            <param><type>VkDeviceSize</type> <name>offset</name></param>
            <param><type>size_t</type> <name>size</name></param>
            <param len="size">const void *<name>data</name></param>
        </command>
        <command>
            <proto>void <name>upload_image</name></proto>
            <param><type>VkImage</type> <name>image</name></param>
            <param><type>VkImageAspectFlagBits</type> <name>aspect</name></param>
            <param><type>uint32_t</type> <name>level</name></param>
            <param><type>size_t</type> <name>size</name></param>
            <param len="size">const void *<name>data</name></param>
        </command>
        <command>
            <proto>void <name>set_image_layout</name></proto>
            <param><type>VkImage</type> <name>image</name></param>
            <param><type>VkImageLayout</type> <name>layout</name></param>
        </command>
        <command>
            <proto>void <name>set_range_layout</name></proto>
            <param><type>VkImage</type> <name>image</name></param>
            <param>const <type>VkImageSubresourceRange</type> *<name>range</name></param>
            <param><type>VkImageLayout</type> <name>layout</name></param>
        </command>
        <command>
            <proto>void <name>reset_queries</name></proto>
            <param><type>VkDevice</type> <name>device</name></param>
            <param><type>VkQueryPool</type> <name>pool</name></param>
            <param><type>uint32_t</type> <name>count</name></param>
        </command>
        <command>
            <proto>void <name>signal_semaphore</name></proto>
            <param><type>VkDevice</type> <name>device</name></param>
            <param><type>VkSemaphore</type> <name>semaphore</name></param>
        </command>
        <command>
            <proto>void <name>signal_fence</name></proto>
            <param><type>VkDevice</type> <name>device</name></param>
            <param><type>VkFence</type> <name>fence</name></param>
        </command>
        <command>
            <proto>void <name>wait_for_event</name></proto>
            <param><type>VkDevice</type> <name>device</name></param>
            <param><type>VkEvent</type> <name>event</name></param>
        </command>
        <command>
            <proto>void <name>wait_for_devices</name></proto>
        </command>
        <!-- Shader binding tables -->
        <command>
            <proto><type>ShaderTable</type> <name>create_shader_table</name></proto>
            <param><type>VkPipeline</type> <name>pipeline</name></param>
            <param><type>uint32_t</type> <name>count</name></param>
            <param><type>size_t</type> <name>data_size</name></param>
        </command>
        <command>
            <proto>void <name>destroy_shader_table</name></proto>
            <param><type>ShaderTable</type> <name>table</name></param>
        </command>
        <command>
            <proto>void <name>set_shader_record</name></proto>
            <param><type>ShaderTable</type> <name>table</name></param>
            <param><type>uint32_t</type> <name>index</name></param>
            <param><type>uint32_t</type> <name>group</name></param>
            <param><type>size_t</type> <name>size</name></param>
            <param len="size">const void *<name>data</name></param>
        </command>
        <command>
            <proto>void <name>set_shader_records</name></proto>
            <param><type>ShaderTable</type> <name>table</name></param>
            <param><type>uint32_t</type> <name>count</name></param>
            <param len="count">const <type>uint32_t</type> *<name>groups</name></param>
            <param><type>size_t</type> <name>size</name></param>
            <param len="size">const void *<name>data</name></param>
        </command>
        <command>
            <proto>const <type>VkStridedDeviceAddressRegionKHR</type> *<name>region_of</name></proto>
            <param><type>ShaderTable</type> <name>table</name></param>
        </command>
        <command>
            <proto>const <type>VkStridedDeviceAddressRegionKHR</type> *<name>repeated_record_of</name></proto>
            <param><type>ShaderTable</type> <name>table</name></param>
        </command>
        <command>
            <proto><type>uint32_t</type> <name>stack_size_for</name></proto>
            <param><type>VkPipeline</type> <name>pipeline</name></param>
            <param><type>uint32_t</type> <name>callable_depth</name></param>
        </command>
        <!-- Acceleration structures -->
        <command>
            <proto><type>VkAccelerationStructureKHR</type> <name>create_structure</name></proto>
            <param><type>VkDevice</type> <name>device</name></param>
            <param><type>VkAccelerationStructureTypeKHR</type> <name>type</name></param>
            <param><type>uint32_t</type> <name>room_count</name></param>
            <param len="room_count">const <type>StructureRoom</type> *<name>rooms</name></param>
        </command>
        <command>
            <proto>void <name>build_structure</name></proto>
            <param><type>VkDevice</type> <name>device</name></param>
            <param>const <type>VkAccelerationStructureBuildGeometryInfoKHR</type> *<name>info</name></param>
            <param>const <type>VkAccelerationStructureBuildRangeInfoKHR</type> *<name>ranges</name></param>
        </command>
        <command>
            <proto><type>VkAccelerationStructureKHR</type> <name>build_new_structure</name></proto>
            <param><type>VkDevice</type> <name>device</name></param>
            <param>const <type>VkAccelerationStructureBuildGeometryInfoKHR</type> *<name>info</name></param>
            <param>const <type>VkAccelerationStructureBuildRangeInfoKHR</type> *<name>ranges</name></param>
        </command>
        <command>
            <proto><type>VkAccelerationStructureKHR</type> <name>empty_structure</name></proto>
            <param><type>VkDevice</type> <name>device</name></param>
        </command>
        <command>
            <proto><type>VkDeviceAddress</type> <name>build_input</name></proto>
            <param><type>VkDevice</type> <name>device</name></param>
            <param><type>VkDeviceSize</type> <name>offset</name></param>
            <param><type>size_t</type> <name>size</name></param>
            <param len="size">const void *<name>data</name></param>
        </command>
        <command>
            <proto><type>VkDeviceAddress</type> <name>instance_list</name></proto>
            <param><type>VkDevice</type> <name>device</name></param>
            <param><type>uint32_t</type> <name>count</name></param>
            <param len="count">const <type>StructureInstance</type> *<name>instances</name></param>
        </command>
        <command>
            <proto><type>VkDeviceAddress</type> <name>stored_instances</name></proto>
            <param><type>VkDevice</type> <name>device</name></param>
            <param><type>size_t</type> <name>size</name></param>
            <param len="size">const void *<name>data</name></param>
            <param><type>uint32_t</type> <name>count</name></param>
            <param len="count">const <type>VkAccelerationStructureKHR</type> *<name>structures</name></param>
        </command>
        <command>
            <proto>void <name>map_structure_address</name></proto>
            <param><type>VkAccelerationStructureKHR</type> <name>structure</name></param>
            <param><type>VkDeviceAddress</type> <name>captured</name></param>
        </command>
        <!-- What a frame shows -->
        <command>
            <proto>void <name>acquire_image</name></proto>
            <param><type>VkImage</type> <name>image</name></param>
            <param><type>VkSemaphore</type> <name>semaphore</name></param>
            <param><type>VkFence</type> <name>fence</name></param>
        </command>
        <command>
            <proto>void <name>present</name></proto>
            <param><type>VkImage</type> <name>image</name></param>
            <param><type>uint32_t</type> <name>wait_count</name></param>
            <param len="wait_count">const <type>VkSemaphore</type> *<name>waits</name></param>
        </command>
        <command>
            <proto>void <name>check_buffer</name></proto>
            <param><type>VkBuffer</type> <name>buffer</name></param>
        </command>
        <command>
            <proto>void <name>check_buffer_range</name></proto>
            <param><type>VkBuffer</type> <name>buffer</name></param>
            <param><type>VkDeviceSize</type> <name>offset</name></param>
            <param><type>VkDeviceSize</type> <name>size</name></param>
        </command>
        <command>
            <proto>void <name>check_image</name></proto>
            <param><type>VkImage</type> <name>image</name></param>
            <param><type>size_t</type> <name>size</name></param>
        </command>
        <command>
            <proto>void <name>check_image_part</name></proto>
            <param><type>VkImage</type> <name>image</name></param>
            <param len="null-terminated">const <type>char</type> *<name>suffix</name></param>
            <param>const <type>VkImageSubresourceLayers</type> *<name>part</name></param>
        </command>
        <!-- In the spool only: facts about the call's owner, which the serializer takes out -->
        <command>
            <proto>void <name>note_label</name></proto>
            <param len="null-terminated">const <type>char</type> *<name>text</name></param>
        </command>
        <command>
            <proto>void <name>note_placement</name></proto>
            <param><type>uint64_t</type> <name>memory</name></param>
            <param><type>VkDeviceSize</type> <name>offset</name></param>
            <param><type>VkDeviceSize</type> <name>size</name></param>
            <param><type>VkBool32</type> <name>mapped</name></param>
            <param><type>VkMemoryPropertyFlags</type> <name>properties</name></param>
            <param><type>VkBool32</type> <name>presentable</name></param>
        </command>
        <command>
            <proto>void <name>note_gap</name></proto>
            <param><type>uint64_t</type> <name>gap</name></param>
        </command>
        <command>
            <proto>void <name>note_filling</name></proto>
            <param><type>uint64_t</type> <name>gap</name></param>
        </command>
        <command>
            <proto>void <name>note_trace</name></proto>
            <param><type>uint32_t</type> <name>callable_depth</name></param>
        </command>
        <command>
            <proto>void <name>note_region</name></proto>
            <param><type>uint32_t</type> <name>index</name></param>
            <param><type>ShaderTable</type> <name>table</name></param>
            <param><type>VkBool32</type> <name>repeats</name></param>
        </command>
        <command>
            <proto>void <name>note_opaque_data</name></proto>
            <param><type>uint64_t</type> <name>position</name></param>
            <param><type>uint64_t</type> <name>size</name></param>
        </command>
        <command>
            <proto>void <name>note_alias</name></proto>
        </command>
        <command>
            <proto>void <name>note_device_lost</name></proto>
            <param><type>uint32_t</type> <name>submitted</name></param>
            <param><type>uint32_t</type> <name>finished</name></param>
        </command>
        <command>
            <proto>void <name>note_change</name></proto>
            <param><type>uint32_t</type> <name>phase</name></param>
        </command>
        <command>
            <proto>void <name>note_use</name></proto>
            <param><type>VkDevice</type> <name>device</name></param>
            <param><type>uint64_t</type> <name>submission</name></param>
        </command>
        <command>
            <proto>void <name>note_data</name></proto>
            <param><type>uint64_t</type> <name>position</name></param>
        </command>
        <command>
            <proto>void <name>note_address</name></proto>
            <param><type>VkBuffer</type> <name>buffer</name></param>
            <param><type>uint64_t</type> <name>position</name></param>
        </command>
        <command>
            <proto>void <name>note_structure_address</name></proto>
            <param><type>VkAccelerationStructureKHR</type> <name>structure</name></param>
            <param><type>uint64_t</type> <name>position</name></param>
        </command>
        <command>
            <proto>void <name>note_structure_buffer</name></proto>
        </command>
        <command>
            <proto>void <name>note_address_argument</name></proto>
            <param><type>VkBuffer</type> <name>buffer</name></param>
            <param><type>VkDeviceSize</type> <name>offset</name></param>
            <param><type>VkDeviceAddress</type> <name>captured</name></param>
        </command>
        <command>
            <proto>void <name>note_output</name></proto>
            <param>const <type>VkImageSubresourceLayers</type> *<name>part</name></param>
            <param><type>VkDeviceSize</type> <name>offset</name></param>
            <param><type>size_t</type> <name>size</name></param>
            <param len="size">const void *<name>data</name></param>
        </command>
    </commands>
</registry>
