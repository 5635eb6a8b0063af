#version 450
// For a pipeline that is bound and never run.
void main()
{
}
