//! Image services: Gemini and OpenAI-compatible ones, behind one interface.
