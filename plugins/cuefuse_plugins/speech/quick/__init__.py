"""Whisper tiny and base on ONNX Runtime, which is quicker than CTranslate2 on a processor."""
