"""The torch modules. Models are defined here once; the CPU runs their ONNX export."""
