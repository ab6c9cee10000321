"""Whisper tiny and base on ONNX Runtime, in half of the time that CTranslate2 takes on a processor."""
